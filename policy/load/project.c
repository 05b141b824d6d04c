/* Finding a project's policy files. Every one on the way up counts, so that a file in a subfolder
 * or a submodule cannot hide the rules above it. */
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "base/system/repo.h"
#include "policy/load/layers.h"

PolicyRequest policy_request_in(const World *world)
{
    Str start = world->folders.real_start.len ? world->folders.real_start : world->folders.start;
    bool passes_start = path_within(world->cwd, start) && path_within(start, world->repo.worktree);
    return (PolicyRequest){.cwd = world->cwd,
                           .worktree = world->repo.worktree,
                           .outside_repo = passes_start && world->repo.git_dir.len == 0,
                           .start = passes_start ? STR("") : start,
                           .away = world->away};
}

typedef struct {
    Arena *arena;
    ProjectFiles files;
    size_t first; /* where the files of this way up go, each before the last */
    bool foreign;
} Search;

static bool add_if_there(Search *search, Str folder)
{
    Str path = path_join(search->arena, folder, STR(PROJECT_POLICY_NAME));
    struct stat status;
    if (lstat(path.ptr, &status) != 0)
        return false;
    ProjectFiles *files = &search->files;
    ProjectFile file = {path, search->foreign, (uint64_t)status.st_dev, status.st_ino};
    for (size_t i = 0; i < search->first; i++)
        if (files->items[i].device == file.device && files->items[i].inode == file.inode)
            return true;
    *LIST_PUSH(search->arena, files) = file;
    for (size_t i = files->count - 1; i > search->first; i--)
        files->items[i] = files->items[i - 1];
    files->items[search->first] = file;
    return true;
}

/* A linked worktree without a file of its own follows the main checkout's. */
static bool ends_search(Search *search, Str folder, bool has_file)
{
    Arena *arena = search->arena;
    struct stat status;
    if (stat(path_join(arena, folder, STR(".git")).ptr, &status) != 0)
        return false;
    if (S_ISDIR(status.st_mode))
        return true;
    Repo repo = repo_find(arena, folder);
    bool linked = repo.project.len && !path_eq(repo.project, repo.worktree);
    if (linked && !has_file)
        add_if_there(search, repo.project);
    return linked;
}

static void search_up(Search *search, Str folder, const PolicyRequest *request)
{
    Str worktree = request->worktree;
    search->first = search->files.count;
    for (; path_is_absolute(folder); folder = path_parent(folder)) {
        bool has_file = add_if_there(search, folder);
        bool below_top = worktree.len && folder.len > worktree.len && path_within(folder, worktree);
        bool may_be_top = !below_top && !request->outside_repo;
        if (folder.len == 1 || (may_be_top && ends_search(search, folder, has_file)))
            break;
    }
}

ProjectFiles project_files_find(Arena *arena, const PolicyRequest *request)
{
    Search search = {.arena = arena};
    if (request->no_disk)
        return search.files;
    search_up(&search, request->start, request);
    search.foreign = request->away;
    search_up(&search, request->cwd, request);
    return search.files;
}
