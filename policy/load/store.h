/* What is kept about policy files in `folder`: the compiled form, the last version that loaded,
 * and which projects' files the user trusts. An empty `folder` keeps nothing. */
#ifndef POLICY_LOAD_STORE_H
#define POLICY_LOAD_STORE_H

#include "policy/load/image.h"

struct PolicySource;

/* Maps the image that was stored for `file`; NULL if there is none. */
const Image *policy_store_map_image(Arena *arena, Str folder, Str file);
void policy_store_unmap_image(const Image *image);
/* Keeps the source's text and image. A failure only costs time later, so it is not reported. */
void policy_store_remember(Arena *arena, Str folder, const struct PolicySource *source);
bool policy_store_last_good(Arena *arena, Str folder, Str file, Str *text);

/* Changes whenever the file does: its change time is the kernel's, which no program sets. As in
 * git's index, a file that changed a moment ago could change again within one tick of the file
 * system's clock, so it gets 0, as does one that cannot be opened. */
uint64_t policy_store_stamp(Str file);

/* Durably writes what the user granted: a trust marker or an intent certificate. */
bool policy_store_grant(Arena *arena, Str path, Str content, Error *error);

/* The file whose presence says that this content is trusted, in every worktree of the project. */
Str policy_store_trust_marker(Arena *arena, Str folder, Str file, Digest content);

#endif
