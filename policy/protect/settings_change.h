/* Whether a change to a host's settings is one that a person should see. */
#ifndef POLICY_PROTECT_SETTINGS_CHANGE_H
#define POLICY_PROTECT_SETTINGS_CHANGE_H

#include "base/arena.h"

/* Whether the two texts differ in hooks, in permissions, or in a setting that runs a program or
 * redirects the host. They are JSON or TOML, whole or in part. A value whose key is not in the text
 * could be any setting's, so it counts. */
bool settings_change_matters(Arena *arena, Str before, Str after);

#endif
