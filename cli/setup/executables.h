/* A lasting place for the executables that a host's settings name. */
#ifndef CLI_SETUP_EXECUTABLES_H
#define CLI_SETUP_EXECUTABLES_H

#include "base/arena.h"
#include "base/error.h"

/* Where the running executables lie if a package or `make install` put them there. Otherwise, as
 * in a build tree, the folder to copy them to. With `for_everyone` it is one that only root can
 * change. `root` is empty, or the folder that stands for / in an image. */
Str executables_folder(Arena *arena, bool for_everyone, Str root);
/* Whether the file can be read and is not the running build's executable of this name. */
bool executables_differ(Str path, Str name);
/* Brings the copies in `folder` up to date, each in one step, and counts those that it wrote. */
bool executables_copy(Arena *arena, Str folder, int *written, Error *error);

#endif
