/* The half of audit/verify/audit.h that holds the seals against what was signed. */
#include <errno.h>
#include <inttypes.h>

#include "audit/verify/audit.h"
#include "base/system/clock.h"
#include "base/system/path.h"
#include "ledger/seals.h"

/* A file's time is coarser than the clock. */
enum { FOLDER_SKEW_MS = 50 };

static void add_log(Audit *audit, Str origin)
{
    Str place = origin_place(origin);
    if (!str_list_has(&audit->logs.origins, origin))
        str_list_add(audit->arena, &audit->logs.origins, origin);
    if (place.len && !str_list_has(&audit->logs.places, place))
        str_list_add(audit->arena, &audit->logs.places, place);
}

static bool read_optional(Audit *audit, Str name, size_t limit, Str *content)
{
    Error error;
    if (archive_read(audit->archive, audit->arena, name, limit, content, &error))
        return true;
    if (error.code != ENOENT)
        audit_problem(audit, "read-failed", name, "%s", error.message)->state = CHAIN_UNREADABLE;
    return false;
}

Audit audit_begin(Arena *arena, Archive *archive, const Roster *trusted)
{
    Audit audit = {.arena = arena,
                   .archive = archive,
                   .roster = trusted,
                   .self_asserted = trusted->keys.count == 0};
    Str text;
    Error error;
    if (read_optional(&audit, STR(CHECKPOINT_FILE), CHECKPOINT_LIMIT, &text)) {
        audit.has_checkpoint = checkpoint_parse(arena, text, &audit.checkpoint, &error);
        if (audit.has_checkpoint)
            add_log(&audit, audit.checkpoint.origin);
        else
            audit_problem(&audit, "checkpoint-malformed", STR(CHECKPOINT_FILE),
                          "it is not a checkpoint: %s", error.message);
    }
    Roster own = roster_new(arena);
    if (read_optional(&audit, STR(PUBLIC_KEYS_FILE), ROSTER_LIMIT, &text) &&
        !roster_add_text(&own, text, &error))
        audit_problem(&audit, "key-malformed", STR(PUBLIC_KEYS_FILE), "%s", error.message);
    for (size_t i = 0; i < own.keys.count; i++)
        add_log(&audit, own.keys.items[i].name);
    /* Whoever gives one key says which log this must be. */
    if (trusted->labels.entries.count == 1)
        add_log(&audit, trusted->keys.items[0].name);
    if (archive->kind == ARCHIVE_HOME && !archive_is_bundle(archive))
        str_list_add(arena, &audit.logs.places, origin_place_of_home(arena, archive->path));
    audit.keys = audit.self_asserted ? own.keys : trusted->keys;
    return audit;
}

static bool signature_is_good(Audit *audit, NoteState signature, Str file, Str origin)
{
    if (signature == NOTE_BAD_SIGNATURE)
        audit_problem(audit, "bad-signature", file,
                      "its signature is false: it was edited or forged");
    else if (signature == NOTE_UNKNOWN_SIGNER)
        audit_problem(
            audit, "unknown-key", file, "it is signed as %.*s by a key that is %s", STR_ARG(origin),
            audit->self_asserted ? "not in " PUBLIC_KEYS_FILE : "not one of those trusted");
    return signature == NOTE_SIGNED;
}

/* Where a bundle's own seals do not know a root, its machine's other bundles may. */
static const MerkleTree *tree_for(const Audit *audit, int64_t size)
{
    bool helps = audit->whole && audit->checkpoint_holds &&
                 !merkle_knows(&audit->seals->tree, size) && merkle_knows(audit->whole, size);
    return helps ? audit->whole : &audit->seals->tree;
}

static bool seals_agree(Audit *audit, const Checkpoint *checkpoint, Str file, bool is_anchor)
{
    const SealTable *seals = audit->seals;
    const MerkleTree *tree = is_anchor ? tree_for(audit, checkpoint->size) : &seals->tree;
    if (checkpoint_fits(checkpoint, tree))
        return true;
    if (checkpoint->size <= tree->size)
        audit_problem(audit, is_anchor ? "anchor-mismatch" : "checkpoint-mismatch", file,
                      "the first %" PRId64 " lines of " SEALS_FILE
                      " are not the ones that it signs: history was rewritten",
                      checkpoint->size);
    else if (seals->check.state == CHAIN_INTACT)
        audit_problem(audit, is_anchor ? "rolled-back" : "seals-truncated", file,
                      "it signs %" PRId64 " lines of " SEALS_FILE ", which has only %" PRId64
                      ": history was %s",
                      checkpoint->size, seals->tree.size,
                      is_anchor ? "rolled back or truncated" : "truncated");
    return false;
}

static bool is_later_than_bundle(const Audit *audit, const Anchor *anchor)
{
    Json manifest = audit->archive->manifest;
    if (!json_exists(manifest) || anchor->checkpoint.size <= audit->seals->tree.size)
        return false;
    int64_t made_ms = 0;
    timestamp_parse(json_raw_string(json_get(manifest, "created")), &made_ms);
    return anchor->in_bundle ||
           anchor->time_ms >= made_ms - (anchor->remote ? REMOTE_SKEW_MS : FOLDER_SKEW_MS);
}

static bool is_in_our_folder(const Audit *audit, const Anchor *anchor)
{
    Str folder = path_name(path_parent(anchor->name));
    for (size_t i = 0; i < audit->logs.origins.count; i++)
        if (str_eq(folder, origin_folder(audit->arena, audit->logs.origins.items[i])))
            return true;
    return false;
}

/* Wiping a home, keys and all, starts a new log in the old one's place. Whoever trusts the new key
 * has accepted that. */
static void check_foreign(Audit *audit, const Anchor *anchor, Str file)
{
    const Checkpoint *checkpoint = &anchor->checkpoint;
    audit->anchors.foreign++;
    if (is_in_our_folder(audit, anchor))
        audit_problem(audit, "anchor-malformed", file, "it names another log than its folder does");
    else if (str_list_has(&audit->logs.places, origin_place(checkpoint->origin)) &&
             !(audit->checkpoint_holds && !audit->self_asserted) &&
             !checkpoint_fits(checkpoint, &audit->seals->tree))
        audit_problem(audit, "log-replaced", file,
                      "it signs %" PRId64 " seals of another log, %.*s, that was kept in this same "
                      "home: the home was wiped or replaced",
                      checkpoint->size, STR_ARG(checkpoint->origin));
}

static void count_anchor(Audit *audit, const Anchor *anchor, bool compared)
{
    int64_t size = anchor->checkpoint.size;
    if (anchor->in_bundle || anchor->doubt.len)
        return;
    *LIST_PUSH(audit->arena, &audit->covers) =
        (Cover){size, anchor->time_ms, anchor->witness, compared};
    audit->anchors.uncompared += !compared;
    audit->anchors.held += compared;
    audit->anchors.timestamps += compared && anchor->witness == WITNESS_AUTHORITY;
    if (compared && size > audit->seals->anchored) {
        audit->seals->anchored = size;
        audit->anchors.latest_ms = anchor->time_ms;
    }
}

static void compare_anchor(Audit *audit, const Anchor *anchor, Str file)
{
    const Checkpoint *checkpoint = &anchor->checkpoint;
    bool is_known = merkle_knows(tree_for(audit, checkpoint->size), checkpoint->size);
    if (!is_known && is_later_than_bundle(audit, anchor))
        audit->anchors.later += !anchor->in_bundle;
    else if (!is_known && checkpoint->size <= audit->seals->tree.size)
        count_anchor(audit, anchor, false);
    else if (seals_agree(audit, checkpoint, file, true))
        count_anchor(audit, anchor, true);
}

static void check_anchor(Audit *audit, const Anchor *anchor)
{
    const Checkpoint *checkpoint = &anchor->checkpoint;
    Str file = arena_format(audit->arena, "%s %.*s", anchor->in_bundle ? "checkpoint of" : "anchor",
                            STR_ARG(anchor->name));
    bool is_genuine = !anchor->malformed.len && anchor->signature == NOTE_SIGNED;
    if (!is_genuine && roster_acknowledges(audit->roster, anchor->digest))
        audit->anchors.acknowledged++;
    else if (anchor->malformed.len)
        audit_problem(audit, "anchor-malformed", file, "it is not a %s: %s",
                      anchor->witness == WITNESS_AUTHORITY ? "timestamp" : "checkpoint",
                      anchor->malformed.ptr);
    else if (!str_list_has(&audit->logs.origins, checkpoint->origin))
        check_foreign(audit, anchor, file);
    else if (signature_is_good(audit, anchor->signature, file, checkpoint->origin))
        compare_anchor(audit, anchor, file);
}

/* A seal needs no key, so one past a bundle's checkpoint could vouch for anything. */
static bool signs_every_seal(Audit *audit)
{
    int64_t size = audit->checkpoint.size;
    if (!archive_is_bundle(audit->archive) || audit->seals->tree.size == size)
        return true;
    audit_problem(audit, "seal-unsigned", STR(SEALS_FILE),
                  "the bundle's checkpoint does not sign it: it was added afterwards")
        ->record = size + 1;
    return false;
}

void audit_checkpoints(Audit *audit, const AnchorSet *anchors)
{
    const Checkpoint *own = &audit->checkpoint;
    if (audit->has_checkpoint) {
        NoteState signature = note_check(audit->arena, &own->note, own->origin, &audit->keys);
        audit->checkpoint_holds =
            signature_is_good(audit, signature, STR(CHECKPOINT_FILE), own->origin) &&
            seals_agree(audit, own, STR(CHECKPOINT_FILE), false) && signs_every_seal(audit);
    } else if (archive_is_bundle(audit->archive) && audit->problems.count == 0) {
        audit_problem(audit, "checkpoint-missing", STR(CHECKPOINT_FILE),
                      "it is missing, though every bundle has one");
    }
    if (audit->whole && !checkpoint_fits(own, audit->whole))
        audit->whole = NULL;
    if (!anchors)
        return;
    audit->anchors.foreign = anchors->skipped;
    for (size_t i = 0; i < anchors->anchors.count; i++)
        check_anchor(audit, &anchors->anchors.items[i]);
}

void audit_times(Audit *audit)
{
    const Timeline *timeline = timeline_new(audit->arena, &audit->covers, audit->vouched_only);
    audit->timings = arena_array(audit->arena, audit->sessions.count, sizeof(Timing));
    for (size_t i = 0; i < audit->sessions.count; i++) {
        Str id = audit->sessions.items[i].id;
        Timing *timing = &audit->timings[i];
        *timing = timeline_measure(timeline, &audit->checks[i].batches,
                                   seal_table_find(audit->seals, id));
        timing_add(&audit->timing, timing);
        if (timing->backdated)
            audit_problem(audit, "seal-backdated", STR(SEALS_FILE),
                          "seal %" PRId64 " is dated before an earlier anchor and an earlier seal: "
                          "it was backdated, or the machine's clock was set back",
                          timing->backdated)
                ->session = id;
    }
}
