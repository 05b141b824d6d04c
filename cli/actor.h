/* Who is running this verb, so far as the system can tell. */
#ifndef CLI_ACTOR_H
#define CLI_ACTOR_H

#include "base/arena.h"

/* Members for a record's body: `by`, `uid`, and `terminal`. */
Str actor_describe(Arena *arena);

#endif
