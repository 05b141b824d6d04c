/* Looking paths up in an index. keep/index_file.c reads and writes it. */
#include "keep/index.h"

#include <stdlib.h>

int index_compare(Str a, Str b)
{
    size_t shortest = a.len < b.len ? a.len : b.len, i = 0;
    while (i < shortest && a.ptr[i] == b.ptr[i])
        i++;
    if (i == shortest)
        return (a.len > b.len) - (a.len < b.len);
    if (a.ptr[i] == '/' || b.ptr[i] == '/')
        return a.ptr[i] == '/' ? -1 : 1;
    return (unsigned char)a.ptr[i] - (unsigned char)b.ptr[i];
}

bool index_is_below(Str path, Str folder)
{
    return folder.len == 0 ||
           (path.len > folder.len && path.ptr[folder.len] == '/' && str_starts(path, folder));
}

/* The names end with a NUL, which was checked when the file was read. */
static Str path_at(const Index *index, size_t position)
{
    uint32_t name = index->table[position].name;
    return name < index->names.len ? str_from(index->names.ptr + name) : STR("");
}

static size_t first_from(const Index *index, Str path)
{
    size_t low = 0, high = index->table_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (index_compare(path_at(index, middle), path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const IndexEntry *index_find(const Index *index, Str path)
{
    const MapEntry *newer = map_find(&index->journal, path);
    if (newer)
        return ((const IndexEntry *)newer->value)->version.mode ? newer->value : NULL;
    size_t at = first_from(index, path);
    return at < index->table_count && str_eq(path_at(index, at), path) ? &index->table[at] : NULL;
}

void index_put(Index *index, Str path, IndexEntry entry)
{
    IndexEntry *copy = ARENA_NEW(index->arena, IndexEntry);
    *copy = entry;
    MapEntry *slot = map_put(&index->journal, path);
    slot->value = copy;
    slot->number = 1;
}

static int compare_items(const void *a, const void *b)
{
    return index_compare(((const IndexItem *)a)->path, ((const IndexItem *)b)->path);
}

static bool is_within(Str path, Str folder)
{
    return index_is_below(path, folder) || str_eq(path, folder);
}

static IndexItems journal_within(const Index *index, Str folder)
{
    IndexItems items = {0};
    for (size_t i = 0; i < index->journal.entries.count; i++) {
        const MapEntry *each = &index->journal.entries.items[i];
        if (is_within(each->key, folder))
            *LIST_PUSH(index->arena, &items) = (IndexItem){each->key, each->value};
    }
    if (items.count)
        qsort(items.items, items.count, sizeof *items.items, compare_items);
    return items;
}

IndexItems index_list(const Index *index, Str folder)
{
    IndexItems newer = journal_within(index, folder), all = {0};
    size_t at = first_from(index, folder), end = folder.len ? at : index->table_count, next = 0;
    while (end < index->table_count && is_within(path_at(index, end), folder))
        end++;
    all.capacity = end - at + newer.count + 1;
    all.items = arena_array(index->arena, all.capacity, sizeof *all.items);
    while (at < end || next < newer.count) {
        IndexItem item =
            at < end ? (IndexItem){path_at(index, at), &index->table[at]} : newer.items[next];
        int order = next == newer.count ? -1
                    : at == end         ? 1
                                        : index_compare(item.path, newer.items[next].path);
        at += order <= 0;
        if (order >= 0)
            item = newer.items[next++];
        if (item.path.len && (order < 0 || item.entry->version.mode))
            all.items[all.count++] = item;
    }
    return all;
}
