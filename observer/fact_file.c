#include "observer/fact_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/system/file.h"

enum { BLOCK_ENTRIES = 128, LOOKUP_ENTRIES = 16, FEWEST_SLOTS = 4096 };

/* The one block of a file that is in memory. */
typedef struct {
    FactFile *file;
    uint64_t first; /* its first slot */
    bool loaded, changed;
    FactEntry entries[BLOCK_ENTRIES];
} Window;

uint64_t fact_key_bits(KeyedDigest key)
{
    uint64_t bits = 0;
    memcpy(&bits, key.bytes, sizeof bits);
    return bits;
}

static bool is_free(const FactEntry *entry)
{
    return fact_key_eq(entry->key, (KeyedDigest){{0}});
}

/* `slots` is a power of two. */
static uint64_t home_slot(const FactFile *file, KeyedDigest key)
{
    return fact_key_bits(key) / (UINT64_MAX / file->slots + 1);
}

static int64_t offset_of(uint64_t slot)
{
    return (int64_t)(slot * sizeof(FactEntry));
}

bool fact_file_open(FactFile *file, const char *path, bool writable)
{
    struct stat status;
    file->fd = file_open_own(path, writable ? O_RDWR : O_RDONLY);
    if (file->fd >= 0 && fstat(file->fd, &status) == 0 && file->slots >= FEWEST_SLOTS &&
        status.st_size == offset_of(file->slots))
        return true;
    fd_close(&file->fd);
    return false;
}

FactSearch fact_file_find(const FactFile *file, KeyedDigest key, Fact *fact)
{
    if (file->fd < 0)
        return FACT_ABSENT;
    FactEntry entries[LOOKUP_ENTRIES];
    uint64_t slot = home_slot(file, key);
    for (uint64_t seen = 0, count = 0; seen < file->slots; seen += count) {
        count = file->slots - slot < LOOKUP_ENTRIES ? file->slots - slot : LOOKUP_ENTRIES;
        if (!fd_read_at(file->fd, entries, count * sizeof *entries, offset_of(slot)))
            break;
        for (const FactEntry *entry = entries; entry < entries + count; entry++) {
            if (is_free(entry))
                return FACT_ABSENT;
            if (fact_key_eq(entry->key, key)) {
                *fact = entry->fact;
                return FACT_FOUND;
            }
        }
        slot = (slot + count) % file->slots;
    }
    return FACT_UNREADABLE;
}

static bool window_flush(Window *window)
{
    Str block = {(const char *)window->entries, sizeof window->entries};
    bool flushed =
        !window->changed || fd_write_at(window->file->fd, block, offset_of(window->first));
    window->changed = false;
    return flushed;
}

static FactEntry *window_slot(Window *window, uint64_t slot)
{
    uint64_t first = slot - slot % BLOCK_ENTRIES;
    if (!window->loaded || first != window->first) {
        window->loaded =
            window_flush(window) &&
            fd_read_at(window->file->fd, window->entries, sizeof window->entries, offset_of(first));
        window->first = first;
    }
    return window->loaded ? &window->entries[slot - first] : NULL;
}

static bool window_put(Window *window, const FactEntry *entry)
{
    FactFile *file = window->file;
    uint64_t start = home_slot(file, entry->key);
    for (uint64_t step = 0; step < file->slots; step++) {
        FactEntry *slot = window_slot(window, (start + step) % file->slots);
        if (!slot)
            break;
        if (is_free(slot) || fact_key_eq(slot->key, entry->key)) {
            file->used += is_free(slot);
            *slot = *entry;
            window->changed = true;
            return true;
        }
    }
    return false;
}

static bool copy_entries(FactFile *from, FactFile *to)
{
    Window source = {.file = from}, target = {.file = to};
    for (uint64_t slot = 0; from->fd >= 0 && slot < from->slots; slot++) {
        const FactEntry *entry = window_slot(&source, slot);
        if (!entry || (!is_free(entry) && !window_put(&target, entry)))
            return false;
    }
    return window_flush(&target);
}

static bool enlarge(FactFile *file, const char *path, uint64_t needed, Arena *arena)
{
    FactFile larger = {.slots = FEWEST_SLOTS};
    while (larger.slots < needed * 3)
        larger.slots *= 2;
    const char *temporary = arena_format(arena, "%s.new", path).ptr;
    larger.fd = file_open_own(temporary, O_RDWR | O_CREAT | O_TRUNC);
    /* Renaming over a file would make ext4 write this one out at once. */
    bool built = larger.fd >= 0 && ftruncate(larger.fd, offset_of(larger.slots)) == 0 &&
                 copy_entries(file, &larger);
    unlink(built ? path : temporary);
    built = built && rename(temporary, path) == 0;
    fd_close(built ? &file->fd : &larger.fd);
    if (built)
        *file = larger;
    return built;
}

/* By key, and equal keys by age. */
static int compare_entries(const void *first, const void *second)
{
    const FactEntry *a = *(const FactEntry *const *)first, *b = *(const FactEntry *const *)second;
    uint64_t left = fact_key_bits(a->key), right = fact_key_bits(b->key);
    return left != right ? (left > right) - (left < right) : (a > b) - (a < b);
}

bool fact_file_add(FactFile *file, const char *path, const FactEntry *entries, size_t count)
{
    Arena arena = {0};
    const FactEntry **order = arena_array(&arena, count, sizeof(const FactEntry *));
    for (size_t i = 0; i < count; i++)
        order[i] = &entries[i];
    qsort(order, count, sizeof(const FactEntry *), compare_entries);
    uint64_t needed = file->used + count;
    bool added =
        (file->fd >= 0 && needed * 10 <= file->slots * 7) || enlarge(file, path, needed, &arena);
    Window window = {.file = file};
    for (size_t i = 0; added && i < count; i++)
        added = window_put(&window, order[i]);
    arena_free(&arena);
    return added && window_flush(&window);
}
