#include "base/system/repo.h"

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/reftable.h"

static Str read_trimmed(Arena *arena, Str folder, Str name)
{
    Str content = STR("");
    if (folder.len)
        file_read(arena, path_join(arena, folder, name).ptr, 64 << 20, &content, NULL);
    return str_trim(content);
}

/* A linked worktree or a submodule has a .git file that points elsewhere. */
static Repo follow_git_file(Arena *arena, Str worktree)
{
    Str pointer = read_trimmed(arena, worktree, STR(".git"));
    if (!str_eat(&pointer, STR("gitdir:")))
        return (Repo){0};
    Str git_dir = path_resolve(arena, worktree, str_trim(pointer));
    Str common = read_trimmed(arena, git_dir, STR("commondir"));
    Repo repo = {worktree, worktree, git_dir, path_resolve(arena, git_dir, common)};
    if (common.len) {
        bool bare = !str_is(path_name(repo.common_dir), ".git");
        repo.project = bare ? repo.common_dir : arena_copy(arena, path_parent(repo.common_dir));
    }
    return repo;
}

Repo repo_find(Arena *arena, Str folder)
{
    for (; path_is_absolute(folder); folder = path_parent(folder)) {
        Str git_dir = path_join(arena, folder, STR(".git"));
        struct stat status;
        if (stat(git_dir.ptr, &status) == 0) {
            Str worktree = arena_copy(arena, folder);
            return S_ISDIR(status.st_mode) ? (Repo){worktree, worktree, git_dir, git_dir}
                                           : follow_git_file(arena, worktree);
        }
        if (folder.len == 1)
            break;
    }
    return (Repo){0};
}

/* tables.list names the tables, the newest last. */
static Str ref_in_tables(Arena *arena, Str git_dir, Str ref)
{
    Str folder = path_join(arena, git_dir, STR("reftable")), value = STR("");
    Str names = read_trimmed(arena, folder, STR("tables.list"));
    while (names.len > 0) {
        size_t start = str_find_last_char(names, '\n') + 1;
        Str table;
        if (file_read(arena, path_join(arena, folder, str_skip(names, start)).ptr, 64 << 20, &table,
                      NULL) &&
            reftable_find(arena, table, ref, &value))
            break;
        names.len = start ? start - 1 : 0;
    }
    return value;
}

/* In the reftable format the file holds only a placeholder. */
static Str read_head(Arena *arena, const Repo *repo)
{
    Str head = read_trimmed(arena, repo->git_dir, STR("HEAD"));
    return str_is(head, "ref: refs/heads/.invalid")
               ? ref_in_tables(arena, repo->git_dir, STR("HEAD"))
               : head;
}

Str repo_branch(Arena *arena, const Repo *repo)
{
    Str head = read_head(arena, repo);
    return str_eat(&head, STR("ref: refs/heads/")) ? head : STR("");
}

static Str packed_ref(Arena *arena, const Repo *repo, Str ref)
{
    Str refs = read_trimmed(arena, repo->common_dir, STR("packed-refs"));
    for (Str line, commit; str_next(&refs, '\n', &line);)
        if (str_next(&line, ' ', &commit) && str_eq(line, ref))
            return commit;
    return STR("");
}

static bool is_commit(Str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (hex_value(text.ptr[i]) < 0)
            return false;
    return text.len == 40 || text.len == 64;
}

Str repo_head(Arena *arena, const Repo *repo)
{
    Str head = read_head(arena, repo);
    if (str_eat(&head, STR("ref: "))) {
        Str commit = read_trimmed(arena, repo->common_dir, head);
        commit = commit.len ? commit : packed_ref(arena, repo, head);
        head = commit.len ? commit : ref_in_tables(arena, repo->common_dir, head);
    }
    return is_commit(head) ? head : STR("");
}

Str repo_remote(Arena *arena, const Repo *repo)
{
    Str config = read_trimmed(arena, repo->common_dir, STR("config"));
    Str section = {0}, url = {0};
    for (Str line, key; str_next(&config, '\n', &line);) {
        line = str_trim(line);
        if (str_starts(line, STR("[")))
            section = line;
        else if (str_starts(section, STR("[remote ")) && str_next(&line, '=', &key) &&
                 str_is(str_trim(key), "url") &&
                 (url.len == 0 || str_is(section, "[remote \"origin\"]")))
            url = str_trim(line);
    }
    return url;
}

StrList repo_worktrees(Arena *arena, const Repo *repo)
{
    StrList names = {0}, worktrees = {0};
    Str registry = path_join(arena, repo->common_dir, STR("worktrees"));
    if (repo->common_dir.len)
        folder_list(arena, registry.ptr, &names, NULL);
    for (size_t i = 0; i < names.count; i++) {
        Str entry = path_join(arena, registry, names.items[i]);
        Str git_file = read_trimmed(arena, entry, STR("gitdir"));
        if (git_file.len)
            str_list_add(arena, &worktrees, path_resolve(arena, entry, path_parent(git_file)));
    }
    return worktrees;
}
