/* Who is running this verb, so far as the system can tell. */
#ifndef CLI_ACTOR_H
#define CLI_ACTOR_H

#include "base/arena.h"

/* Members for a record's body: `by`, `uid`, `terminal`, and `parents`, the nearest first. */
Str actor_describe(Arena *arena);
/* Whether the verb was typed at a terminal, into a shell that was there before `time_ms`. */
bool actor_was_at_shell_before(Arena *arena, int64_t time_ms);

#endif
