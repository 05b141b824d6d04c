#include "audit/verify/fleet.h"

#include <stdlib.h>

#include "audit/verify/fleet_machine.h"
#include "base/system/clock.h"

typedef struct {
    Arena *arena;
    const FleetRules *rules;
    Fleet fleet;
    Map numbers; /* origin to one more than its machine's index */
} Survey;

static bool is_acknowledged_file(Survey *survey, Str path)
{
    const Roster *roster = survey->rules->roster;
    Digest digest;
    bool acknowledged = roster->acknowledged.entries.count && digest_of_file(path, &digest) &&
                        roster_acknowledges(roster, digest);
    survey->fleet.acknowledged += acknowledged;
    return acknowledged;
}

/* What a listed machine really signed is evidence, and no acknowledgement hides it. */
static bool is_genuine(const Survey *survey, const Checkpoint *checkpoint)
{
    return note_check(survey->arena, &checkpoint->note, checkpoint->origin,
                      &survey->rules->roster->keys) == NOTE_SIGNED;
}

static Machine *machine_of(Survey *survey, Str origin)
{
    MapEntry *entry = map_put(&survey->numbers, origin);
    if (entry->number == 0) {
        const MapEntry *listed = map_find(&survey->rules->roster->labels, origin);
        const MapEntry *retired = map_find(&survey->rules->roster->retired, origin);
        *LIST_PUSH(survey->arena, &survey->fleet.machines) =
            (Machine){.origin = arena_copy(survey->arena, origin),
                      .label = str_from(listed ? listed->value : NULL),
                      .retired_ms = retired ? retired->number : 0};
        entry->number = (int64_t)survey->fleet.machines.count;
    }
    return &survey->fleet.machines.items[entry->number - 1];
}

static void add_stray(Survey *survey, const char *fault, Str file, Str words)
{
    *LIST_PUSH(survey->arena, &survey->fleet.strays) =
        (Problem){.state = CHAIN_TAMPERED, .fault = fault, .file = file, .words = words};
}

static void add_archive(Survey *survey, Archive *archive)
{
    Audit audit = audit_begin(survey->arena, archive, survey->rules->roster);
    Str origin = audit.has_checkpoint ? audit.checkpoint.origin
                                      : json_get_string(survey->arena, archive->manifest, "origin");
    bool set_aside = is_acknowledged_file(survey, archive->path);
    if (set_aside && !(audit.has_checkpoint && is_genuine(survey, &audit.checkpoint)))
        return;
    Machine *machine = machine_of(survey, origin.len ? origin : archive->path);
    machine->label = machine->label.len ? machine->label : archive->machine;
    if (!set_aside)
        *LIST_PUSH(survey->arena, &machine->archives) = archive;
    if (!audit.has_checkpoint)
        return;
    Anchor own = {.name = archive->path, .in_bundle = true, .checkpoint = audit.checkpoint};
    timestamp_parse(json_raw_string(json_get(archive->manifest, "created")), &own.time_ms);
    *LIST_PUSH(survey->arena, &machine->anchors) = own;
}

static void add_anchor(Survey *survey, const Anchor *anchor)
{
    Arena *arena = survey->arena;
    if (roster_acknowledges(survey->rules->roster, anchor->digest) &&
        (anchor->malformed.len || !is_genuine(survey, &anchor->checkpoint))) {
        survey->fleet.acknowledged++;
    } else if (anchor->malformed.len) {
        add_stray(survey, "anchor-malformed", anchor->name,
                  arena_format(arena, "it is not a checkpoint: %s", anchor->malformed.ptr));
        *LIST_PUSH(arena, &survey->fleet.junk) = (Junk){anchor->name, anchor->digest};
    } else {
        Machine *machine = machine_of(survey, anchor->checkpoint.origin);
        *LIST_PUSH(arena, &machine->anchors) = *anchor;
    }
}

static void check_machine(void *context, size_t index, Worker worker)
{
    const Survey *survey = context;
    machine_check(worker.arena, &survey->fleet.machines.items[index], survey->rules);
}

static int compare_origins(const void *first, const void *second)
{
    return str_compare(((const Machine *)first)->origin, ((const Machine *)second)->origin);
}

Fleet fleet_verify(Arena *arena, const Source *source, const AnchorSet *anchors,
                   const FleetRules *rules)
{
    Survey survey = {.arena = arena, .rules = rules, .numbers = map_new(arena)};
    for (size_t i = 0; i < rules->roster->keys.count; i++)
        machine_of(&survey, rules->roster->keys.items[i].name);
    for (size_t i = 0; i < source->unreadable.count; i++) {
        if (is_acknowledged_file(&survey, source->unreadable_paths.items[i]))
            continue;
        add_stray(&survey, "bundle-malformed", STR(""), source->unreadable.items[i]);
        junk_add_file(arena, &survey.fleet.junk, source->unreadable_paths.items[i]);
    }
    for (size_t i = 0; i < source->archives.count; i++)
        add_archive(&survey, source->archives.items[i]);
    for (size_t i = 0; i < anchors->anchors.count; i++)
        add_anchor(&survey, &anchors->anchors.items[i]);
    survey.fleet.unversioned = anchors->unversioned;
    Fleet *fleet = &survey.fleet;
    if (fleet->machines.count > 1)
        qsort(fleet->machines.items, fleet->machines.count, sizeof(Machine), compare_origins);
    parallel_for(arena, fleet->machines.count, EVERY_CORE, check_machine, &survey);
    return *fleet;
}
