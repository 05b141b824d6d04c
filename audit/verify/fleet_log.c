#include "audit/verify/fleet_log.h"

#include <stdlib.h>

typedef struct {
    const Archive *archive;
    Checkpoint checkpoint;
} Signed;

static Str place_key(const int64_t *seq)
{
    return (Str){(const char *)seq, sizeof *seq};
}

static void take_names(FleetLog *log, Json manifest, Arena *scratch)
{
    for (JsonCursor at = json_each(json_get(manifest, "others")); json_next(&at);) {
        Str id = json_string(scratch, at.value);
        DigestHex digest = sha256_hex(id);
        MapEntry *entry = map_find(&log->sessions, digest_hex_str(&digest));
        if (entry && !entry->value)
            entry->value = (char *)arena_cstr(log->sessions.arena, id);
    }
}

static void take_seals(FleetLog *log, Map *lines, const SealTable *seals)
{
    for (size_t i = 0; i < seals->lines.count; i++) {
        MapEntry *entry = map_put(lines, place_key(&seals->lines.items[i].seq));
        if (!entry->value)
            entry->value =
                (char *)arena_cstr(lines->arena, digest_bytes(&seals->lines.items[i].hash));
    }
    for (size_t i = 0; i < seals->sessions.entries.count; i++) {
        const SealList *list = seals->sessions.entries.items[i].value;
        MapEntry *entry = map_put(&log->sessions, seals->sessions.entries.items[i].key);
        for (size_t j = 0; j < list->count; j++)
            if (list->items[j].closed && list->items[j].count > entry->number)
                entry->number = list->items[j].count;
    }
}

static void grow_tree(Arena *arena, FleetLog *log, const Map *lines)
{
    for (int64_t seq = log->tree.size + 1; map_find(lines, place_key(&seq)); seq++)
        merkle_add(&log->tree, arena, (Str){map_find(lines, place_key(&seq))->value, DIGEST_SIZE});
}

static int compare_largest_first(const void *first, const void *second)
{
    int64_t a = ((const Signed *)first)->checkpoint.size,
            b = ((const Signed *)second)->checkpoint.size;
    return (a < b) - (a > b);
}

FleetLog fleet_log_gather(Arena *arena, const Machine *machine, const KeyList *keys)
{
    FleetLog log = {.sessions = map_new(arena)};
    LIST(Signed) bundles = {0};
    for (size_t i = 0; i < machine->archives.count; i++) {
        Signed bundle = {.archive = machine->archives.items[i]};
        if (archive_is_signed(bundle.archive, arena, keys, &bundle.checkpoint))
            *LIST_PUSH(arena, &bundles) = bundle;
    }
    /* A bundle that shows every line makes all the smaller ones needless. */
    if (bundles.count > 1)
        qsort(bundles.items, bundles.count, sizeof(Signed), compare_largest_first);
    Map lines = map_new(arena);
    Arena scratch = {0};
    for (size_t i = 0; i < bundles.count && bundles.items[i].checkpoint.size > log.tree.size; i++) {
        const Checkpoint *checkpoint = &bundles.items[i].checkpoint;
        const SealTable *seals = seal_table_load(&scratch, bundles.items[i].archive);
        /* A copy of a whole home may have seals past its checkpoint. */
        if (seals->check.state == CHAIN_INTACT &&
            (seals->tree.size == checkpoint->size ||
             !archive_is_bundle(bundles.items[i].archive)) &&
            checkpoint_fits(checkpoint, &seals->tree)) {
            log.size = checkpoint->size > log.size ? checkpoint->size : log.size;
            take_seals(&log, &lines, seals);
            grow_tree(arena, &log, &lines);
        }
        arena_reset(&scratch);
    }
    for (size_t i = 0; i < bundles.count; i++)
        take_names(&log, bundles.items[i].archive->manifest, &scratch);
    arena_free(&scratch);
    log.shown = (int64_t)lines.entries.count;
    return log;
}
