/* New private folders under $TMPDIR, or /tmp. Their paths are absolute and NUL-terminated. */
#ifndef BASE_SYSTEM_TEMPORARY_H
#define BASE_SYSTEM_TEMPORARY_H

#include "base/arena.h"
#include "base/error.h"

/* One that is removed at exit. Not for threads. */
bool temporary_folder(Arena *arena, Str *folder, Error *error);
/* One whose name starts with `name`, for the caller to remove. */
bool temporary_folder_named(Arena *arena, Str name, Str *folder, Error *error);

#endif
