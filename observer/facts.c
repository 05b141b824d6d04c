#include "observer/facts.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"

enum {
    FORMAT = 1,
    MOST_RECENT = 512,
    LARGEST_RECENT_FILE = 4 << 20, /* entries; more is damage */
    ROOM_TO_PUT = 64,
    BOOT_TOLERANCE_MS = 3000
};

static const char *path_in(const FactTable *table, Str name)
{
    return path_join(table->arena, table->folder, name).ptr;
}

static uint64_t checksum_of(const FactHeader *header)
{
    return str_hash((Str){(const char *)header, offsetof(FactHeader, checksum)});
}

static int64_t entry_offset(uint64_t index)
{
    return (int64_t)(sizeof(FactHeader) + index * sizeof(FactEntry));
}

static bool load(FactTable *table, uint64_t owner)
{
    FactHeader *header = &table->header;
    if (!fd_read_at(table->recent_fd, header, sizeof *header, 0) ||
        header->checksum != checksum_of(header) || header->format != FORMAT ||
        header->owner != owner || header->recent_count > LARGEST_RECENT_FILE ||
        llabs(header->boot_ms - clock_boot_ms()) > BOOT_TOLERANCE_MS)
        return false;
    table->recent.count = header->recent_count;
    table->recent.capacity = header->recent_count + ROOM_TO_PUT;
    table->recent.items =
        arena_grow(table->arena, NULL, 0, table->recent.capacity * sizeof(FactEntry));
    table->file = (FactFile){-1, header->file_slots, header->file_used};
    return fd_read_at(table->recent_fd, table->recent.items,
                      header->recent_count * sizeof(FactEntry), entry_offset(0)) &&
           (header->file_slots == 0 ||
            fact_file_open(&table->file, path_in(table, STR("table")), table->writable));
}

void facts_open(FactTable *table, Arena *arena, Str folder, uint64_t owner, bool writable)
{
    *table = (FactTable){.arena = arena, .folder = folder, .writable = writable, .file.fd = -1};
    table->recent_fd = file_open_own(path_in(table, STR("recent")), writable ? O_RDWR : O_RDONLY);
    if (table->recent_fd < 0 || !load(table, owner)) {
        table->header.owner = owner;
        facts_forget_all(table);
    }
}

static void forget_recent(FactTable *table)
{
    table->recent.count = table->header.recent_count = 0;
    table->index_slots = table->indexed = 0;
}

void facts_forget_all(FactTable *table)
{
    if (table->writable && table->recent_fd >= 0)
        unlink(path_in(table, STR("recent")));
    facts_close(table);
    table->header = (FactHeader){.format = FORMAT, .owner = table->header.owner};
    table->file = (FactFile){.fd = -1};
    forget_recent(table);
}

static uint32_t *index_slot(const FactTable *table, KeyedDigest key)
{
    size_t mask = table->index_slots - 1, at = fact_key_bits(key) & mask;
    while (table->index[at] && !fact_key_eq(table->recent.items[table->index[at] - 1].key, key))
        at = (at + 1) & mask;
    return &table->index[at];
}

static void update_index(FactTable *table)
{
    if (table->recent.count * 2 > table->index_slots) {
        for (table->index_slots = 4096; table->index_slots < table->recent.count * 4;)
            table->index_slots *= 2;
        arena_reset(&table->index_memory);
        table->index = arena_array(&table->index_memory, table->index_slots, sizeof *table->index);
        table->indexed = 0;
    }
    for (; table->indexed < table->recent.count; table->indexed++)
        *index_slot(table, table->recent.items[table->indexed].key) = (uint32_t)table->indexed + 1;
}

/* The position after the newest entry with this key; 0 if there is none. */
static size_t find_recent(FactTable *table, KeyedDigest key)
{
    if (table->recent.count > 2 * MOST_RECENT) {
        update_index(table);
        return *index_slot(table, key);
    }
    size_t after = table->recent.count;
    while (after > 0 && !fact_key_eq(table->recent.items[after - 1].key, key))
        after--;
    return after;
}

bool facts_find(FactTable *table, KeyedDigest key, Fact *fact)
{
    size_t after = find_recent(table, key);
    if (after > 0) {
        *fact = table->recent.items[after - 1].fact;
        return true;
    }
    FactSearch search = fact_file_find(&table->file, key, fact);
    table->broken = table->broken || search == FACT_UNREADABLE;
    return search == FACT_FOUND;
}

void facts_put(FactTable *table, KeyedDigest key, Fact fact)
{
    *LIST_PUSH(table->arena, &table->recent) = (FactEntry){key, fact};
}

static bool write_header(FactTable *table)
{
    FactHeader *header = &table->header;
    header->recent_count = table->recent.count;
    header->file_slots = table->file.slots;
    header->file_used = table->file.used;
    header->boot_ms = clock_boot_ms();
    header->checksum = checksum_of(header);
    return fd_write_at(table->recent_fd, (Str){(const char *)header, sizeof *header}, 0);
}

static bool create_recent(FactTable *table)
{
    if (mkdir(table->folder.ptr, 0700) == 0 || errno == EEXIST)
        table->recent_fd = file_open_own(path_in(table, STR("recent")), O_RDWR | O_CREAT | O_TRUNC);
    return table->recent_fd >= 0;
}

static bool append_recent(FactTable *table)
{
    size_t stored = table->header.recent_count, added = table->recent.count - stored;
    return added == 0 || fd_write_at(table->recent_fd,
                                     (Str){(const char *)(table->recent.items + stored),
                                           added * sizeof(FactEntry)},
                                     entry_offset(stored));
}

/* The entries are committed in `recent` first, so a crash here only makes the move happen twice. */
static bool move_recent_to_file(FactTable *table)
{
    size_t count = table->recent.count;
    if (!fact_file_add(&table->file, path_in(table, STR("table")), table->recent.items, count))
        return false;
    forget_recent(table);
    return write_header(table) &&
           (count < 4 * MOST_RECENT || ftruncate(table->recent_fd, entry_offset(0)) == 0);
}

void facts_commit(FactTable *table, FactMark mark)
{
    if (table->broken)
        facts_forget_all(table);
    if (table->broken || !table->writable)
        return;
    table->header.mark = mark;
    table->writable = (table->recent_fd >= 0 || create_recent(table)) && append_recent(table) &&
                      write_header(table) &&
                      (table->recent.count < MOST_RECENT || move_recent_to_file(table));
}

void facts_close(FactTable *table)
{
    fd_close(&table->recent_fd);
    fd_close(&table->file.fd);
    arena_free(&table->index_memory);
}
