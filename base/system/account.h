/* The account that runs the command. Never call this from a hook: it asks the system's name
 * service, which a static executable cannot load. Hooks have user_name(). */
#ifndef BASE_SYSTEM_ACCOUNT_H
#define BASE_SYSTEM_ACCOUNT_H

#include "base/arena.h"

/* Its name, or "uid 1234" if it has none. The environment has no say. */
Str account_name(Arena *arena);

#endif
