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
    Audit audit = {.arena = arena, .archive = archive, .self_asserted = trusted->keys.count == 0};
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

static bool seals_agree(Audit *audit, const Checkpoint *checkpoint, Str file, bool is_anchor)
{
    const SealTable *seals = audit->seals;
    if (checkpoint_fits(checkpoint, &seals->tree))
        return true;
    if (checkpoint->size <= seals->tree.size)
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

static void check_anchor(Audit *audit, const Anchor *anchor)
{
    const Checkpoint *checkpoint = &anchor->checkpoint;
    Str file = arena_format(audit->arena, "%s %.*s", anchor->in_bundle ? "checkpoint of" : "anchor",
                            STR_ARG(anchor->name));
    if (anchor->malformed.len) {
        audit_problem(audit, "anchor-malformed", file, "it is not a checkpoint: %s",
                      anchor->malformed.ptr);
    } else if (!str_list_has(&audit->logs.origins, checkpoint->origin)) {
        check_foreign(audit, anchor, file);
    } else if (!signature_is_good(audit, anchor->signature, file, checkpoint->origin)) {
        return;
    } else if (is_later_than_bundle(audit, anchor)) {
        audit->anchors.later += !anchor->in_bundle;
    } else if (seals_agree(audit, checkpoint, file, true) && !anchor->in_bundle) {
        audit->anchors.held++;
        if (checkpoint->size > audit->seals->anchored) {
            audit->seals->anchored = checkpoint->size;
            audit->anchors.latest_ms = anchor->time_ms;
        }
    }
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
    if (!anchors)
        return;
    audit->anchors.foreign = anchors->skipped;
    for (size_t i = 0; i < anchors->anchors.count; i++)
        check_anchor(audit, &anchors->anchors.items[i]);
}
