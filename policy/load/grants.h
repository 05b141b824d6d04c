/* What the user has granted, kept in the home: trust in a project's policy file, and intent
 * certificates. Unlike the cache, these cannot be made again. */
#ifndef POLICY_LOAD_GRANTS_H
#define POLICY_LOAD_GRANTS_H

#include "policy/load/image.h"

bool grant_write(Arena *arena, Str path, Str content, Error *error);
/* The file whose presence says that this content is trusted, in every worktree of the project. */
Str grant_trust_marker(Arena *arena, Str home, Str file, Digest content);

#endif
