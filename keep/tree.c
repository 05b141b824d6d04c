#include "keep/tree.h"

#include <unistd.h>

#include "base/system/file.h"
#include "base/system/path.h"

/* Past this many paths outside any worktree, we start afresh. */
enum { MOST_LOOSE_ENTRIES = 20000 };
/* A gate that runs out of time denies the call, which keeping must never cause. */
enum { LONGEST_WAIT_MS = 5000 };

KeptTree *tree_open(Kept *kept, Str name, Str root, Error *error)
{
    Arena *arena = kept->arena;
    KeptTree *tree = ARENA_NEW(arena, KeptTree);
    if (!index_open(&tree->index, kept, name, root, error)) {
        index_close(&tree->index);
        return NULL;
    }
    tree->arena = arena;
    tree->kept = kept;
    tree->name = name;
    tree->root = tree->index.root;
    tree->beneath = beneath_open(arena, tree->root);
    tree->look = look_new(arena, kept->settings.max_file);
    tree->checkouts = map_new(arena);
    if (!tree_is_loose(tree))
        str_list_add(arena, &kept->projects, tree->root);
    if (tree_is_loose(tree) && tree->index.table_count > MOST_LOOSE_ENTRIES &&
        tree->index.calls.count == 0) {
        tree->index.table_count = 0;
        fd_close(&tree->index.fd);
    }
    return tree;
}

bool tree_save(KeptTree *tree, Error *error)
{
    copies_settle(tree->kept);
    bool saved = index_save(&tree->index, false, error);
    index_unlock(&tree->index);
    return saved;
}

void tree_close(KeptTree *tree)
{
    if (!tree)
        return;
    look_close(&tree->look);
    beneath_close(&tree->beneath);
    index_close(&tree->index);
}

Str tree_absolute(const KeptTree *tree, Str path)
{
    return path.len ? path_join(tree->arena, tree->root, path) : tree->root;
}

Str tree_relative(const KeptTree *tree, Str absolute)
{
    return arena_copy(tree->arena,
                      str_skip(absolute, tree_is_loose(tree) ? 1 : tree->root.len + 1));
}

int64_t tree_budget_ms(const KeepSettings *settings)
{
    int64_t wait_ms = settings->wait_ms < LONGEST_WAIT_MS ? settings->wait_ms : LONGEST_WAIT_MS;
    return wait_ms - wait_ms / 4;
}

bool tree_is_slow(const KeptTree *tree)
{
    return tree->index.state.survey_ms >= tree_budget_ms(&tree->kept->settings);
}

/* Where HEAD cannot be read from files, the index stands in: a commit rewrites it. */
static void read_head(Arena *arena, Checkout *checkout)
{
    Str head = repo_head(arena, &checkout->repo);
    struct stat status;
    uint64_t token = str_hash(head);
    if (!head.len && stat(path_join(arena, checkout->repo.git_dir, STR("index")).ptr, &status) == 0)
        token = look_stamp(&status);
    checkout->head = (uint32_t)token | 2;
    checkout->blob_size = head.len ? (uint8_t)(head.len / 2) : 20;
}

static Checkout *checkout_of_folder(KeptTree *tree, Str folder)
{
    const MapEntry *known = map_find(&tree->checkouts, folder);
    if (known)
        return known->value;
    Arena *arena = tree->arena;
    Str absolute = tree_absolute(tree, folder);
    Checkout *checkout;
    if (folder.len && !file_exists(path_join(arena, absolute, STR(".git")).ptr)) {
        checkout =
            checkout_of_folder(tree, str_has_char(folder, '/') ? path_parent(folder) : STR(""));
    } else {
        checkout = ARENA_NEW(arena, Checkout);
        *checkout =
            (Checkout){.repo = repo_find(arena, absolute), .head = 1, .files = map_new(arena)};
        checkout->prefix = checkout->repo.worktree.len + (checkout->repo.worktree.len > 1);
        if (checkout->repo.git_dir.len)
            read_head(arena, checkout);
        Str own = folder.len ? checkout_of_folder(tree, STR(""))->repo.common_dir
                             : checkout->repo.common_dir;
        checkout->referable = !tree_is_loose(tree) && own.len && checkout->repo.common_dir.len &&
                              path_within(checkout->repo.common_dir, own);
    }
    map_put(&tree->checkouts, folder)->value = checkout;
    return checkout;
}

Checkout *tree_checkout(KeptTree *tree, Str path)
{
    return checkout_of_folder(tree, str_has_char(path, '/') ? path_parent(path) : STR(""));
}

bool tree_update(KeptTree *tree, const Survey *survey)
{
    bool finished = survey->finished && tree_take_in(tree, survey);
    if (finished)
        tree->index.state = survey->state;
    tree->index.state.survey_ms = survey->state.survey_ms;
    tree->index.state.behind = !finished;
    return finished;
}

void tree_secure(KeptTree *tree, Str path)
{
    const IndexEntry *known = index_find(&tree->index, path);
    if (!known || !version_has_content(&known->version) || known->version.custody > CUSTODY_GIT ||
        copies_sync(tree->kept, &known->version))
        return;
    look_at(&tree->look, &tree->beneath, path, 0);
    Custody custody = UNKEPT_FAILED;
    if (version_eq(&tree->look.version, &known->version))
        custody = copies_add(tree->kept, &tree->look, tree->name);
    if (custody == CUSTODY_COPY && !copies_sync(tree->kept, &known->version))
        custody = UNKEPT_FAILED;
    if (custody == CUSTODY_COPY || known->version.custody == CUSTODY_GIT)
        return;
    IndexEntry entry = *known;
    entry.version.custody = custody;
    index_put(&tree->index, path, entry);
}

void tree_hold_large(KeptTree *tree, Str path)
{
    IndexItems items = index_list(&tree->index, path);
    for (const IndexItem *item = items.items; item < LIST_END(items); item++) {
        IndexEntry entry = *item->entry;
        if (entry.version.custody != UNKEPT_LARGE && entry.version.custody != CUSTODY_LINK)
            continue;
        bool held = copies_hold(tree->kept, &tree->beneath, item->path, &entry.version);
        entry.version.custody = held ? CUSTODY_LINK : UNKEPT_LARGE;
        index_put(&tree->index, item->path, entry);
    }
}
