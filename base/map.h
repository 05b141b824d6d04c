/* A hash table from text to a pointer or a number, in an arena.
 *
 * Keys are copied. Entries stay in insertion order in `entries`, so loop over that to visit them;
 * do not reorder it while the map is still searched. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include "base/arena.h"

typedef struct {
    Str key;
    void *value;
    int64_t number;
} MapEntry;

typedef struct {
    Arena *arena;
    LIST(MapEntry) entries;
    uint32_t *slots; /* entry index + 1 */
    size_t slot_count;
} Map;

static inline Map map_new(Arena *arena)
{
    return (Map){.arena = arena};
}

/* NULL if absent. An entry's address holds until the next map_put(). */
MapEntry *map_find(const Map *map, Str key);
/* The entry for `key`, added with zero values if it is new. */
MapEntry *map_put(Map *map, Str key) __attribute__((returns_nonnull));

#endif
