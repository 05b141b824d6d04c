/* What is kept about policy files in `folder`: the compiled form, and the last version that
 * loaded. An empty `folder` keeps nothing. */
#ifndef POLICY_LOAD_CACHE_H
#define POLICY_LOAD_CACHE_H

#include "policy/load/image.h"

struct PolicySource;

/* Maps the image that was stored for `file`; NULL if there is none. */
const Image *policy_cache_map_image(Arena *arena, Str folder, Str file);
void policy_cache_unmap_image(const Image *image);
/* Keeps the source's text and image. A failure only costs time later, so it is not reported. */
void policy_cache_remember(Arena *arena, Str folder, const struct PolicySource *source);
bool policy_cache_last_good(Arena *arena, Str folder, Str file, Str *text);

/* Changes whenever the file does: its change time is the kernel's, which no program sets. As in
 * git's index, a file that changed a moment ago could change again within one tick of the file
 * system's clock, so it gets 0, as does one that cannot be opened. */
uint64_t policy_cache_stamp(Str file);

#endif
