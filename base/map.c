#include "base/map.h"

static uint32_t *slot_for(const Map *map, Str key)
{
    size_t mask = map->slot_count - 1;
    size_t at = str_hash(key) & mask;
    while (map->slots[at] && !str_eq(map->entries.items[map->slots[at] - 1].key, key))
        at = (at + 1) & mask;
    return &map->slots[at];
}

static void grow(Map *map)
{
    map->slot_count = map->slot_count ? map->slot_count * 2 : 16;
    map->slots = arena_array(map->arena, map->slot_count, sizeof *map->slots);
    for (size_t i = 0; i < map->entries.count; i++)
        *slot_for(map, map->entries.items[i].key) = (uint32_t)i + 1;
}

MapEntry *map_find(const Map *map, Str key)
{
    uint32_t slot = map->slot_count ? *slot_for(map, key) : 0;
    return slot ? &map->entries.items[slot - 1] : NULL;
}

MapEntry *map_put(Map *map, Str key)
{
    if (map->entries.count * 2 >= map->slot_count)
        grow(map);
    uint32_t *slot = slot_for(map, key);
    if (!*slot) {
        LIST_PUSH(map->arena, &map->entries)->key = arena_copy(map->arena, key);
        *slot = (uint32_t)map->entries.count;
    }
    return &map->entries.items[*slot - 1];
}
