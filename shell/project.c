#include "shell/project.h"

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "shell/glob.h"

/* The search for repositories below a folder ends at either limit. */
enum { SEARCH_DEPTH = 3, MOST_SEARCHED = 5000 };

static Str real_if_other(Arena *arena, Str folder)
{
    Str real = path_is_absolute(folder) ? path_real(arena, folder) : folder;
    return str_eq(real, folder) ? STR("") : real;
}

SessionFolders project_folders(Arena *arena, Str start)
{
    return (SessionFolders){.start = start,
                            .real_start = real_if_other(arena, start),
                            .real_home = real_if_other(arena, place_user_home(arena))};
}

static bool within(Str path, Str folder)
{
    return folder.len > 0 && path_within(path, folder);
}

static bool really_within(World *world, Str path, Str folder)
{
    return within(path, folder) ||
           (path.len && folder.len && within(world_real(world, path), world_real(world, folder)));
}

static bool in_session_folders(World *world, const Repo *first, Str path)
{
    const StrList *added = &world->folders.added;
    for (size_t i = 0; i < added->count; i++)
        if (really_within(world, path, added->items[i]))
            return true;
    return really_within(world, path, first->worktree);
}

static Repo repo_at_start(const World *world, const Repo *here)
{
    const SessionFolders *folders = &world->folders;
    if (within(world->cwd, folders->start) && here->worktree.len <= folders->start.len &&
        (here->worktree.len || !folders->real_start.len))
        return *here;
    Repo repo = repo_find(world->arena, folders->start);
    return repo.worktree.len ? repo : repo_find(world->arena, folders->real_start);
}

void project_locate(World *world)
{
    Repo here = repo_find(world->arena, world->cwd), first = repo_at_start(world, &here);
    if (first.worktree.len == 0)
        first.worktree = first.project = world->folders.start;
    bool in_checkout =
        here.worktree.len && (in_session_folders(world, &first, here.worktree) ||
                              really_within(world, here.common_dir, first.common_dir));
    world->repo = in_checkout ? here : first;
    world->away = !in_checkout && !in_session_folders(world, &first, world->cwd);
    if (!path_eq(first.worktree, world->repo.worktree))
        str_list_add(world->arena, &world->roots, first.worktree);
    for (size_t i = 0; i < world->folders.added.count; i++)
        str_list_add(world->arena, &world->roots, world->folders.added.items[i]);
}

/* Under a repository of dotfiles, the project is the folder in which the session started. */
static void add_root(const World *world, StrList *roots, Str root)
{
    Str start = world->folders.real_start.len ? world->folders.real_start : world->folders.start;
    if (world_holds_home(world, root))
        root = within(world->folders.start, root) || within(start, root) ? start : STR("");
    if (path_eq(root, world->folders.start) && world_holds_home(world, start))
        return;
    if (root.len && !world_holds_home(world, root) && !str_list_has(roots, root))
        str_list_add(world->arena, roots, root);
}

StrList project_roots(const World *world)
{
    StrList roots = {0};
    add_root(world, &roots, world->repo.worktree);
    add_root(world, &roots, world->repo.project);
    for (size_t i = 0; i < world->roots.count; i++)
        add_root(world, &roots, world->roots.items[i]);
    return roots;
}

Str project_around(World *world, Str path)
{
    if (world->project.count == 0)
        world->project = project_roots(world);
    Str innermost = STR("");
    for (int follow = 0; follow <= 1 && innermost.len == 0; follow++)
        for (size_t i = 0; i < world->project.count; i++) {
            Str root =
                follow ? world_real(world, world->project.items[i]) : world->project.items[i];
            if (root.len > innermost.len && within(path, root))
                innermost = root;
        }
    return innermost;
}

static bool is_repository(Arena *arena, Str folder)
{
    return file_exists(path_join(arena, folder, STR(".git")).ptr);
}

/* The folder of the project that holds `path`, if that folder is in no repository. */
static Str plain_root_around(World *world, Str path)
{
    Str root = project_around(world, path);
    bool is_checkout = world->repo.git_dir.len && path_eq(root, world->repo.worktree);
    if (root.len == 0 || is_checkout)
        return STR("");
    Str checkout = repo_find(world->arena, root).worktree;
    return checkout.len && !world_holds_home(world, checkout) ? STR("") : root;
}

/* The outermost counts, since a clone inside a repository is that repository's business. */
static Str look_around(World *world, Str path)
{
    Str root = plain_root_around(world, path);
    for (size_t end = root.len + 1; root.len && end <= path.len; end++)
        if ((end == path.len || path.ptr[end] == '/') &&
            is_repository(world->arena, str_take(path, end)))
            return str_take(path, end);
    return STR("");
}

Str project_repository_around(World *world, Str path)
{
    return world_ask(world, STR("repository"), path, look_around);
}

static Str search(Arena *arena, Str pattern, Str folder, int depth, int *left)
{
    StrList names = {0};
    if (depth == 0 || str_is(path_name(folder), "node_modules") ||
        !folder_list(arena, arena_cstr(arena, folder), &names, NULL))
        return STR("");
    for (size_t i = 0; i < names.count && (*left)-- > 0; i++) {
        Str name = names.items[i], inner = path_join(arena, folder, name), found = STR("");
        struct stat status;
        if (str_starts(name, STR(".")) || lstat(inner.ptr, &status) != 0 ||
            !S_ISDIR(status.st_mode))
            continue;
        if (!is_repository(arena, inner))
            found = search(arena, pattern, inner, depth - 1, left);
        else if (glob_reach(pattern, path_join(arena, inner, STR(".git"))) != GLOB_APART)
            found = inner;
        if (found.len)
            return found;
    }
    return STR("");
}

static Str look_below(World *world, Str path)
{
    Str fixed = path;
    while (glob_has_wildcard(fixed))
        fixed = path_parent(fixed);
    int left = MOST_SEARCHED;
    return plain_root_around(world, path).len
               ? search(world->arena, path, fixed, SEARCH_DEPTH, &left)
               : STR("");
}

bool project_repository_below(World *world, Str path)
{
    return world_ask(world, STR("repository-below"), path, look_below).len > 0;
}
