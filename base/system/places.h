/* Where hooktally's files are, and who is running it. Results are NUL-terminated. */
#ifndef BASE_SYSTEM_PLACES_H
#define BASE_SYSTEM_PLACES_H

#include "base/arena.h"

#define PROJECT_POLICY_NAME ".hooktally.yaml"

/* An environment variable; empty if unset. */
Str environment(const char *name);

/* $HOME, or the password file's entry; empty if neither says. */
Str place_user_home(Arena *arena);
/* $HOOKTALLY_HOME, else ${XDG_STATE_HOME:-~/.local/state}/hooktally; empty if unknown. */
Str place_state(Arena *arena);
/* $HOOKTALLY_POLICY, else ${XDG_CONFIG_HOME:-~/.config}/hooktally/policy.yaml; empty if unknown. */
Str place_user_policy(Arena *arena);
/* The administrator's folder, /etc/hooktally. Nothing in the environment moves it. */
Str place_managed(void);
/* The folder that holds the running executable, links followed; empty if unknown. */
Str place_executables(Arena *arena);

/* The account's name, from the password file before the environment. */
Str user_name(Arena *arena);
Str machine_name(Arena *arena);

#endif
