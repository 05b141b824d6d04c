#include "keep/stake.h"

#include "base/system/file.h"
#include "base/system/path.h"

static bool is_refilled(const KeptTree *tree, Str path)
{
    while (str_has_char(path, '/')) {
        const IndexEntry *folder = index_find(&tree->index, path = path_parent(path));
        if (folder && folder->version.custody == UNKEPT_REFILLED)
            return true;
    }
    return false;
}

/* What is staged, and is in neither the commit nor the file, has no kept copy. */
static bool is_only_staged(KeptTree *tree, Str path, const GitFile *file)
{
    if (!file->staged.size || blob_id_eq(&file->staged, &file->committed))
        return false;
    look_at(&tree->look, &tree->beneath, path, file->staged.size);
    return !blob_id_eq(&tree->look.version.blob, &file->staged);
}

static void add_tracked(KeptTree *tree, Str path, const GitFile *file, Stake *stake)
{
    const IndexEntry *entry = index_find(&tree->index, path);
    bool is_changed =
        entry && version_has_content(&entry->version) &&
        !(entry->marks & MARK_SAVED && blob_id_eq(&entry->version.blob, &file->committed));
    bool is_staged = is_only_staged(tree, path, file);
    if (is_changed || is_staged)
        map_put(&stake->files, path);
    stake->all_kept &= !is_staged && (entry || !file_exists(tree_absolute(tree, path).ptr));
}

static bool add_all_tracked(KeptTree *tree, const Repo *repo, const StrList *scope, Stake *stake)
{
    Map files = map_new(tree->arena);
    if (git_list_committed(repo, scope, tree->kept, &files) != GIT_ANSWERED ||
        git_list_staged(repo, scope, tree->kept, &files) != GIT_ANSWERED)
        return false;
    for (size_t i = 0; i < files.entries.count; i++)
        add_tracked(tree, files.entries.items[i].key, files.entries.items[i].value, stake);
    return true;
}

bool stake_add(KeptTree *tree, StakeKind kind, const StrList *scope, Stake *stake)
{
    const Repo *repo = &tree_checkout(tree, STR(""))->repo;
    if (!str_eq(repo->worktree, tree->root))
        return false;
    if (kind == STAKE_TRACKED)
        return add_all_tracked(tree, repo, scope, stake);
    const char *words = kind == STAKE_UNTRACKED      ? "ls-files -z -o --exclude-standard"
                        : kind == STAKE_ONLY_IGNORED ? "ls-files -z -o -i --exclude-standard"
                                                     : "ls-files -z -o";
    Str rest;
    if (git_ask(tree->arena, repo, words, scope, STR(""), tree->kept, &rest) != GIT_ANSWERED)
        return false;
    for (Str path; str_next(&rest, '\0', &path);)
        if (str_ends(path, STR("/"))) /* a repository of its own, which may go with its history */
            stake->all_kept = false;
        else if (!is_refilled(tree, path))
            map_put(&stake->files, path);
    return true;
}

bool stake_secure(KeptTree *tree, const Stake *stake)
{
    for (size_t i = 0; i < stake->files.entries.count; i++) {
        const IndexEntry *entry = index_find(&tree->index, stake->files.entries.items[i].key);
        if (!entry || entry->version.custody > CUSTODY_GIT || kept_is_late(tree->kept) ||
            (entry->version.custody == CUSTODY_COPY && !copies_sync(tree->kept, &entry->version)))
            return false;
    }
    return true;
}
