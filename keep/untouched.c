#include "keep/untouched.h"

#include <fcntl.h>

#include "base/system/file.h"
#include "base/system/parallel.h"

enum { FILES_IN_BATCH = 500 };

typedef struct {
    const KeptTree *tree;
    const IndexItems *items;
    bool *untouched;
} Sweep;

static bool is_untouched(int root, const IndexItem *item)
{
    struct stat status;
    return !(item->entry->marks & MARK_RACY) &&
           fstatat(root, item->path.ptr, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           look_stamp(&status) == item->entry->stamp;
}

static void sweep_batch(void *context, size_t batch, Worker worker)
{
    (void)worker;
    const Sweep *sweep = context;
    size_t first = batch * FILES_IN_BATCH, count = sweep->items->count;
    if (kept_is_late(sweep->tree->kept))
        return;
    /* Threads that share a descriptor contend for its count of users. */
    int root = beneath_enter(AT_FDCWD, sweep->tree->root.ptr);
    for (size_t i = first; root >= 0 && i < first + FILES_IN_BATCH && i < count; i++)
        sweep->untouched[i] = is_untouched(root, &sweep->items->items[i]);
    fd_close(&root);
}

const bool *untouched_paths(KeptTree *tree, const IndexItems *items)
{
    Sweep sweep = {tree, items, arena_array(tree->arena, items->count + 1, sizeof(bool))};
    if (items->count > FILES_IN_BATCH)
        parallel_for(tree->arena, items->count / FILES_IN_BATCH + 1, EVERY_CORE, sweep_batch,
                     &sweep);
    return sweep.untouched;
}
