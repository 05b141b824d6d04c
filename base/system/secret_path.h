/* Which files and folders hold secrets, going by their names alone. */
#ifndef BASE_SYSTEM_SECRET_PATH_H
#define BASE_SYSTEM_SECRET_PATH_H

#include "base/text/str.h"

/* A file such as `.env` or a private key, a copy of one, or a folder for them. */
bool path_is_secret(Str path);
bool path_is_secret_folder(Str path);
/* The file that `path` is a packed or spare copy of, by its ending; else `path`. */
Str path_original(Str path);

#endif
