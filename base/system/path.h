/* Paths as text. Only path_real() and path_current() look at the disk. Results that are allocated
 * are NUL-terminated. */
#ifndef BASE_SYSTEM_PATH_H
#define BASE_SYSTEM_PATH_H

#include "base/arena.h"

/* Whether two names that differ only in letter case are one file, as on macOS by default. */
#ifdef __APPLE__
#define PATHS_IGNORE_CASE true
#else
#define PATHS_IGNORE_CASE false
#endif

static inline bool path_is_absolute(Str path)
{
    return path.len > 0 && path.ptr[0] == '/';
}

/* Whether it starts with a drive, as C:\ does, perhaps after a slash that folding put there. */
bool path_is_windows(Str path);

/* The last component, and what comes before it ("/" or "." where nothing does). */
Str path_name(Str path);
Str path_parent(Str path);
Str path_join(Arena *arena, Str folder, Str name);
/* `path` as seen from `base`, with ".", ".." and repeated or final slashes folded away. */
Str path_resolve(Arena *arena, Str base, Str path);

/* Both take folded paths. A folder is within itself. */
bool path_eq(Str a, Str b);
bool path_within(Str path, Str folder);

/* An absolute path with symbolic links followed as far as it exists, a dangling one included. */
Str path_real(Arena *arena, Str path);
/* The process's working directory; "/" if it is gone. */
Str path_current(Arena *arena);

#endif
