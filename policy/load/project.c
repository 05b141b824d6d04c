/* Finding a project's policy files. Every one on the way up counts, so that a file in a subfolder
 * or a submodule cannot hide the rules above it. */
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "base/system/repo.h"
#include "policy/load/layers.h"

static bool add_if_there(Arena *arena, Str folder, StrList *files)
{
    Str file = path_join(arena, folder, STR(PROJECT_POLICY_NAME));
    struct stat status;
    if (lstat(file.ptr, &status) != 0)
        return false;
    str_list_add(arena, files, file);
    return true;
}

/* A linked worktree without a file of its own follows the main checkout's. */
static bool ends_search(Arena *arena, Str folder, bool has_file, StrList *files)
{
    struct stat status;
    if (stat(path_join(arena, folder, STR(".git")).ptr, &status) != 0)
        return false;
    if (S_ISDIR(status.st_mode))
        return true;
    Repo repo = repo_find(arena, folder);
    bool linked = repo.project.len && !path_eq(repo.project, repo.worktree);
    if (linked && !has_file)
        add_if_there(arena, repo.project, files);
    return linked;
}

StrList project_files_find(Arena *arena, const PolicyRequest *request)
{
    Str cwd = request->no_disk ? STR("") : request->cwd, worktree = request->worktree;
    StrList files = {0};
    for (Str folder = cwd; path_is_absolute(folder); folder = path_parent(folder)) {
        bool has_file = add_if_there(arena, folder, &files);
        bool below_top = worktree.len && folder.len > worktree.len && path_within(folder, worktree);
        bool may_be_top = !below_top && !request->outside_repo;
        if (folder.len == 1 || (may_be_top && ends_search(arena, folder, has_file, &files)))
            break;
    }
    for (size_t i = 0; i < files.count / 2; i++) {
        Str inner = files.items[i];
        files.items[i] = files.items[files.count - 1 - i];
        files.items[files.count - 1 - i] = inner;
    }
    return files;
}
