#include "audit/verify/fleet_machine.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "audit/sign/timestamps.h"
#include "audit/verify/fleet_log.h"
#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"

enum { PROBLEMS_KEPT = 20, HASHED_AT_ONCE = 64 << 10 };

/* One machine's check, on one thread. */
typedef struct {
    Arena *arena; /* for results */
    Arena scratch;
    const FleetRules *rules;
    Machine *machine;
    FleetLog log;
    Map fullest; /* session id to its Copy */
    int64_t sealed_sessions, latest_bundle_ms;
} Visit;

typedef struct {
    ChainCheck check; /* its counts alone */
    Timing timing;
} Copy;

bool digest_of_file(Str path, Digest *digest)
{
    int fd = file_open_regular(path.ptr, NULL, NULL);
    char piece[HASHED_AT_ONCE];
    Hasher hasher;
    hasher_start(&hasher);
    ssize_t count = -1;
    while (fd >= 0 && (count = read(fd, piece, sizeof piece)) > 0)
        hasher_add(&hasher, (Str){piece, (size_t)count});
    fd_close(&fd);
    *digest = hasher_finish(&hasher);
    return count == 0;
}

void junk_add_file(Arena *arena, JunkList *junk, Str path)
{
    Junk file = {.name = path};
    if (digest_of_file(path, &file.digest))
        *LIST_PUSH(arena, junk) = file;
}

bool problem_is_fork(const Problem *problem)
{
    return str_in(str_from(problem->fault), "forked anchor-mismatch rolled-back");
}

static void add_problem(Visit *visit, Problem problem)
{
    Machine *machine = visit->machine;
    machine->forked |= problem_is_fork(&problem);
    problem.session = arena_copy(visit->arena, problem.session);
    problem.file = arena_copy(visit->arena, problem.file);
    problem.words = arena_copy(visit->arena, problem.words);
    if (machine->problems.count < PROBLEMS_KEPT)
        *LIST_PUSH(visit->arena, &machine->problems) = problem;
}

static void anchor_problem(Visit *visit, const char *fault, const Anchor *anchor, Str words)
{
    add_problem(visit, (Problem){CHAIN_TAMPERED, fault, STR(""), anchor->name, 0, words});
}

static KeyList keys_of(Visit *visit)
{
    const Roster *roster = visit->rules->roster;
    KeyList keys = {0};
    for (size_t i = 0; i < (roster->keys.count ? 1 : visit->machine->archives.count); i++) {
        KeyList offered =
            roster->keys.count
                ? roster->keys
                : audit_begin(&visit->scratch, visit->machine->archives.items[i], roster).keys;
        for (size_t j = 0; j < offered.count; j++)
            if (str_eq(offered.items[j].name, visit->machine->origin))
                *LIST_PUSH(&visit->scratch, &keys) = offered.items[j];
    }
    return keys;
}

/* The machine's anchors and the timestamps in its bundles, in a list of this thread's own. */
static void add_timestamps(Visit *visit)
{
    Machine *machine = visit->machine;
    AnchorList all = {0}, tokens = {0};
    for (size_t i = 0; i < machine->anchors.count; i++)
        *LIST_PUSH(visit->arena, &all) = machine->anchors.items[i];
    Map seen = map_new(&visit->scratch);
    for (size_t i = 0; i < machine->archives.count; i++, tokens.count = 0) {
        const Archive *archive = machine->archives.items[i];
        timestamps_read(visit->arena, archive, visit->rules->authorities, &tokens);
        for (size_t j = 0; j < tokens.count; j++) {
            const Anchor *token = &tokens.items[j];
            if (token->malformed.len) {
                anchor_problem(visit, "anchor-malformed", token,
                               arena_format(&visit->scratch, "it is not a timestamp: %s (in %s)",
                                            token->malformed.ptr, path_name(archive->path).ptr));
                junk_add_file(visit->arena, &machine->junk, archive->path);
            } else if (str_eq(token->checkpoint.origin, machine->origin) &&
                       !map_put(&seen, token->name)->number++) {
                machine->doubted += token->doubt.len > 0;
                if (!token->doubt.len)
                    *LIST_PUSH(visit->arena, &all) = *token;
            }
        }
    }
    machine->anchors = all;
}

/* Reports the anchors that this machine did not sign, and leaves them out from here on. */
static void drop_unsigned(Visit *visit)
{
    AnchorList *anchors = &visit->machine->anchors;
    size_t kept = 0;
    for (size_t i = 0; i < anchors->count; i++) {
        const Anchor *anchor = &anchors->items[i];
        if (anchor->signature != NOTE_SIGNED && !anchor->in_bundle)
            *LIST_PUSH(visit->arena, &visit->machine->junk) = (Junk){anchor->name, anchor->digest};
        if (anchor->signature == NOTE_SIGNED)
            anchors->items[kept++] = *anchor;
        else if (anchor->signature == NOTE_BAD_SIGNATURE && !anchor->in_bundle)
            anchor_problem(visit, "bad-signature", anchor, STR("its signature is false"));
        else if (!anchor->in_bundle)
            anchor_problem(visit, "unknown-key", anchor, STR("it is signed by an unknown key"));
    }
    anchors->count = kept;
}

static int compare_sizes(const void *first, const void *second)
{
    const Anchor *a = first, *b = second;
    if (a->checkpoint.size != b->checkpoint.size)
        return a->checkpoint.size < b->checkpoint.size ? -1 : 1;
    return (a->time_ms > b->time_ms) - (a->time_ms < b->time_ms);
}

/* What anchors give away with no seals at hand: two roots for one size, or a log that shrank. */
static void compare_anchors(Visit *visit)
{
    Machine *machine = visit->machine;
    AnchorList *anchors = &machine->anchors;
    if (anchors->count > 1)
        qsort(anchors->items, anchors->count, sizeof(Anchor), compare_sizes);
    const Anchor *latest = NULL;
    for (size_t i = 0; i < anchors->count; i++) {
        const Anchor *anchor = &anchors->items[i], *before = i ? anchor - 1 : anchor;
        int64_t size = anchor->checkpoint.size;
        if (before->checkpoint.size == size &&
            !digest_eq(before->checkpoint.root, anchor->checkpoint.root))
            anchor_problem(visit, "forked", anchor,
                           arena_format(&visit->scratch,
                                        "it and %.*s sign two different histories of %" PRId64
                                        " seals",
                                        STR_ARG(before->name), size));
        else if (size <= visit->log.tree.size && anchor->in_bundle &&
                 !checkpoint_fits(&anchor->checkpoint, &visit->log.tree))
            anchor_problem(visit, "forked", anchor,
                           STR("it signs another history than the other bundles show"));
        else if (anchor->remote && latest && latest->checkpoint.size < size &&
                 latest->time_ms - REMOTE_SKEW_MS > anchor->time_ms)
            anchor_problem(visit, "rolled-back", latest,
                           arena_format(&visit->scratch,
                                        "it signs fewer seals than the earlier %.*s",
                                        STR_ARG(anchor->name)));
        if (anchor->remote && (!latest || anchor->time_ms > latest->time_ms))
            latest = anchor;
        machine->anchor_count += !anchor->in_bundle;
        machine->heard_ms =
            anchor->time_ms > machine->heard_ms ? anchor->time_ms : machine->heard_ms;
    }
}

static bool is_in_force(const Visit *visit, const Audit *audit)
{
    Str digest = audit->total.policy, snapshot = {0};
    Digest checked;
    if (digest_from_hex(digest, &checked))
        archive_read(audit->archive, audit->arena, path_join(audit->arena, STR("policies"), digest),
                     SNAPSHOT_LIMIT, &snapshot, NULL);
    for (size_t i = 0; i < visit->rules->policies.count; i++) {
        Str policy = visit->rules->policies.items[i];
        /* A snapshot holds each file's text after a heading that ends in its length. */
        Str part = arena_format(audit->arena, ", bytes: %zu\n%.*s\n", policy.len, STR_ARG(policy));
        size_t at = str_find(snapshot, part);
        if (str_eq(policy, digest) || str_eq(policy, snapshot) ||
            (at != STR_NOT_FOUND && !str_ends(str_take(snapshot, at), STR("project"))))
            return true;
    }
    return visit->rules->policies.count == 0;
}

static void take_results(Visit *visit, const Audit *audit)
{
    Machine *machine = visit->machine;
    for (size_t i = 0; i < audit->problems.count; i++) {
        Problem problem = audit->problems.items[i];
        problem.words = arena_format(audit->arena, "%s (in %s)", problem.words.ptr,
                                     path_name(audit->archive->path).ptr);
        add_problem(visit, problem);
    }
    if (audit->problems.count)
        junk_add_file(visit->arena, &machine->junk, audit->archive->path);
    for (size_t i = 0; i < audit->sessions.count; i++) {
        MapEntry *entry = map_put(&visit->fullest, audit->sessions.items[i].id);
        Copy *copy = entry->value ? entry->value : ARENA_NEW(&visit->scratch, Copy);
        const ChainCheck *check = &audit->checks[i], *kept = &copy->check;
        if (check->records > kept->records ||
            (check->records == kept->records &&
             (check->anchored > kept->anchored || check->withheld < kept->withheld)))
            *copy = (Copy){*check, audit->timings[i]};
        entry->value = copy;
    }
    Json manifest = audit->archive->manifest;
    int64_t made_ms = 0;
    timestamp_parse(json_raw_string(json_get(manifest, "created")), &made_ms);
    if (audit->manifest_signed && made_ms >= visit->latest_bundle_ms) {
        visit->latest_bundle_ms = made_ms;
        machine->version = json_get_string(visit->arena, manifest, "hooktally");
    }
    if (audit->total.policy.len && audit->total.policy_ms >= machine->total.policy_ms) {
        machine->total.policy = arena_copy(visit->arena, audit->total.policy);
        machine->total.policy_ms = audit->total.policy_ms;
        machine->old_policy = !is_in_force(visit, audit);
    }
    int64_t sealed = archive_is_bundle(audit->archive)
                         ? audit->left_out + (int64_t)audit->sessions.count
                         : (int64_t)audit->seals->sessions.entries.count;
    visit->sealed_sessions = sealed > visit->sealed_sessions ? sealed : visit->sealed_sessions;
    machine->missing_policies += audit->missing_policies;
}

/* A session that was resumed and ended again needs a bundle of that end too. */
static void find_missing(Visit *visit)
{
    Machine *machine = visit->machine;
    const FleetLog *log = &visit->log;
    Map bundled = map_new(&visit->scratch);
    for (size_t i = 0; i < visit->fullest.entries.count; i++) {
        DigestHex digest = sha256_hex(visit->fullest.entries.items[i].key);
        map_put(&bundled, digest_hex_str(&digest))->value = &visit->fullest.entries.items[i];
    }
    for (size_t i = 0; i < log->sessions.entries.count; i++) {
        const MapEntry *sealed = &log->sessions.entries.items[i];
        const MapEntry *found = map_find(&bundled, sealed->key), *own = found ? found->value : NULL;
        if (!own || ((const Copy *)own->value)->check.records < sealed->number)
            *LIST_PUSH(visit->arena, &machine->missing) =
                (MissingSession){arena_copy(visit->arena, own ? own->key : str_from(sealed->value)),
                                 arena_copy(visit->arena, sealed->key)};
    }
    int64_t counted = visit->sealed_sessions - machine->sessions;
    int64_t named = (int64_t)machine->missing.count, signed_for = log->size;
    machine->unbundled = counted > named ? counted : named;
    if (machine->anchors.count)
        signed_for = machine->anchors.items[machine->anchors.count - 1].checkpoint.size;
    machine->unseen_seals = signed_for > log->shown ? signed_for - log->shown : 0;
}

static void check_archives(Visit *visit)
{
    Machine *machine = visit->machine;
    AnchorSet anchors = {.anchors = machine->anchors};
    Arena memory = {0};
    for (size_t i = 0; i < machine->archives.count; i++, arena_reset(&memory)) {
        Archive archive = *machine->archives.items[i];
        archive.arena = &memory;
        Audit audit = audit_begin(&memory, &archive, visit->rules->roster);
        audit.whole = &visit->log.tree;
        audit.vouched_only = visit->rules->vouched_only;
        audit_run(&audit, &anchors, STR(""));
        take_results(visit, &audit);
    }
    arena_free(&memory);
    for (size_t i = 0; i < visit->fullest.entries.count; i++) {
        const MapEntry *entry = &visit->fullest.entries.items[i];
        const Copy *copy = entry->value;
        verify_add_counts(&machine->total, &copy->check);
        machine->open += !copy->check.closed;
        timing_add(&machine->timing, &copy->timing);
        *LIST_PUSH(visit->arena, &machine->timings) =
            (SessionTiming){arena_copy(visit->arena, entry->key), copy->timing};
    }
    machine->sessions = (int64_t)visit->fullest.entries.count;
    find_missing(visit);
}

static void list_all_as_junk(Visit *visit)
{
    Machine *machine = visit->machine;
    for (size_t i = 0; i < machine->archives.count; i++)
        junk_add_file(visit->arena, &machine->junk, machine->archives.items[i]->path);
    for (size_t i = 0; i < machine->anchors.count; i++) {
        const Anchor *anchor = &machine->anchors.items[i];
        if (!anchor->in_bundle)
            *LIST_PUSH(visit->arena, &machine->junk) = (Junk){anchor->name, anchor->digest};
    }
}

static void judge_times(Machine *machine, const FleetRules *rules)
{
    machine->silent = !machine->retired_ms &&
                      (machine->heard_ms == 0 || machine->heard_ms < rules->silent_before_ms);
    machine->old_policy &= !machine->retired_ms;
    machine->late =
        rules->max_lag_ms >= 0 && machine->total.records &&
        (machine->timing.lag_ms > rules->max_lag_ms || !machine->timing.first_anchor_ms);
}

void machine_check(Arena *arena, Machine *machine, const FleetRules *rules)
{
    Visit visit = {.arena = arena, .rules = rules, .machine = machine};
    visit.fullest = map_new(&visit.scratch);
    KeyList keys = keys_of(&visit);
    machine->unlisted = keys.count == 0;
    if (machine->unlisted) {
        list_all_as_junk(&visit);
    } else {
        add_timestamps(&visit);
        visit.log = fleet_log_gather(&visit.scratch, machine, &keys);
        anchors_check_signatures(&visit.scratch, &machine->anchors, &keys);
        drop_unsigned(&visit);
        compare_anchors(&visit);
        check_archives(&visit);
        judge_times(machine, rules);
    }
    arena_free(&visit.scratch);
}
