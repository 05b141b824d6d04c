/* Which folders are the project.
 *
 * The project is where the session started, and not where a call happens to run: the repository
 * around that folder with its linked worktrees, or else the folder itself, and any folders that the
 * user added. In a plain folder, each repository inside is a project of its own. The home folder,
 * and whatever holds it, is no project. A folder is the same folder by whatever link it is reached.
 */
#ifndef SHELL_PROJECT_H
#define SHELL_PROJECT_H

#include "shell/world.h"

/* For a session that starts in `start`. Following links costs system calls, so a hook does this
 * once, and stores the result with the session. */
SessionFolders project_folders(Arena *arena, Str start);
/* Sets a live World's `repo`, `roots` and `away` from its `cwd` and `folders`. */
void project_locate(World *world);

/* The innermost of the project's folders that holds `path`; empty if none does. */
Str project_around(World *world, Str path);
/* Each folder of the project once: the checkout in use, the main one, then the World's `roots`. */
StrList project_roots(const World *world);

/* These two look inside those folders of the project that are in no repository. */

/* The repository that holds `path`; empty if none does. */
Str project_repository_around(World *world, Str path);
/* Whether removing all that is below `path`, which may be a pattern, takes a repository along. */
bool project_repository_below(World *world, Str path);

#endif
