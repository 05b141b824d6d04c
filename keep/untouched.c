#include "keep/untouched.h"

#include <fcntl.h>

#include "base/system/parallel.h"

enum { FILES_IN_BATCH = 500 };

typedef struct {
    const Kept *kept;
    int root;
    const IndexItems *items;
    bool *untouched;
} Sweep;

static bool is_untouched(int root, const IndexItem *item)
{
    struct stat status;
    return version_has_content(&item->entry->version) &&
           fstatat(root, item->path.ptr, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           look_stamp(&status) == item->entry->stamp;
}

static void sweep_batch(void *context, size_t batch, Worker worker)
{
    (void)worker;
    const Sweep *sweep = context;
    size_t first = batch * FILES_IN_BATCH, count = sweep->items->count;
    if (kept_is_late(sweep->kept))
        return;
    for (size_t i = first; i < first + FILES_IN_BATCH && i < count; i++)
        sweep->untouched[i] = is_untouched(sweep->root, &sweep->items->items[i]);
}

const bool *untouched_files(KeptTree *tree, const IndexItems *items)
{
    Sweep sweep = {tree->kept, beneath_parent(&tree->beneath, STR(""), false), items,
                   arena_array(tree->arena, items->count + 1, sizeof(bool))};
    if (sweep.root >= 0 && items->count > FILES_IN_BATCH)
        parallel_for(tree->arena, items->count / FILES_IN_BATCH + 1, EVERY_CORE, sweep_batch,
                     &sweep);
    return sweep.untouched;
}
