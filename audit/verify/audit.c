#include "audit/verify/audit.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/system/clock.h"
#include "base/system/path.h"
#include "ledger/seals.h"

Problem *audit_problem(Audit *audit, const char *fault, Str file, const char *format, ...)
{
    Buf words = buf_new(audit->arena);
    va_list arguments;
    va_start(arguments, format);
    buf_vformat(&words, format, arguments);
    va_end(arguments);
    Problem *problem = LIST_PUSH(audit->arena, &audit->problems);
    *problem =
        (Problem){.state = CHAIN_TAMPERED, .fault = fault, .file = file, .words = buf_str(&words)};
    return problem;
}

static void report_chain(Audit *audit, const ChainCheck *check, Str session, Str file)
{
    if (check->state == CHAIN_INTACT)
        return;
    Problem *problem = audit_problem(audit, check->fault, file, "%s", check->problem.ptr);
    problem->state = check->state;
    problem->record = check->bad_record;
    problem->session = session;
}

static void report_deleted(Audit *audit, Str id, Str digest, SealList seals)
{
    const Seal *last = &seals.items[seals.count - 1];
    Str who = id.len ? STR("its ledger")
                     : arena_format(audit->arena, "the session whose id has the SHA-256 %.*s",
                                    STR_ARG(digest));
    audit_problem(audit, "session-deleted",
                  id.len ? archive_ledger_name(audit->arena, id) : STR(""),
                  "%s is missing, though seal %" PRId64 " of %s vouches for %" PRId64
                  " record%s: it was deleted",
                  who.ptr, last->seq, timestamp_format(last->time_ms).text, last->count,
                  last->count == 1 ? "" : "s")
        ->session = id;
}

static void name_digest(Map *names, Str id, bool present)
{
    DigestHex digest = sha256_hex(id);
    MapEntry *entry = map_put(names, digest_hex_str(&digest));
    entry->value = (char *)arena_cstr(names->arena, id);
    entry->number |= present;
}

/* In a bundle, only a session that the manifest promises can be missing; the rest were left out. */
static void find_deleted(Audit *audit, Str only)
{
    Arena *arena = audit->arena;
    Json manifest = audit->archive->manifest;
    Map names = map_new(arena);
    StrList folders = archive_list(audit->archive, arena, "sessions");
    for (size_t i = 0; i < folders.count; i++)
        name_digest(&names, session_id_of_folder(arena, folders.items[i]), false);
    for (JsonCursor at = json_each(json_get(manifest, "sessions")); json_next(&at);)
        name_digest(&names, json_get_string(arena, at.value, "id"), false);
    if (only.len)
        name_digest(&names, only, false);
    for (size_t i = 0; i < audit->sessions.count; i++)
        name_digest(&names, audit->sessions.items[i].id, true);
    for (size_t i = 0; i < audit->seals->sessions.entries.count; i++) {
        const MapEntry *sealed = &audit->seals->sessions.entries.items[i];
        const MapEntry *known = map_find(&names, sealed->key);
        Str id = str_from(known ? known->value : NULL);
        if (!known && archive_is_bundle(audit->archive))
            audit->left_out++;
        else if (!(known && known->number) && (!only.len || str_eq(id, only)))
            report_deleted(audit, id, sealed->key, *(const SealList *)sealed->value);
    }
}

static int compare_largest_first(const void *first, const void *second)
{
    const StoredSession *a = first, *b = second;
    return a->size != b->size ? (a->size < b->size) - (a->size > b->size)
                              : str_compare(a->id, b->id);
}

static void list_sessions(Audit *audit, Str only)
{
    StoredSessionList *sessions = &audit->sessions;
    Error error;
    if (!archive_sessions(audit->archive, sessions, &error))
        audit_problem(audit, "read-failed", STR("sessions"), "%s", error.message)->state =
            CHAIN_UNREADABLE;
    else
        find_deleted(audit, only);
    size_t kept = 0;
    for (size_t i = 0; i < sessions->count; i++)
        if (!only.len || str_eq(sessions->items[i].id, only))
            sessions->items[kept++] = sessions->items[i];
    sessions->count = kept;
    /* So that no core is left alone with a long session at the end. */
    if (kept > 1)
        qsort(sessions->items, kept, sizeof(StoredSession), compare_largest_first);
}

static void check_session(void *context, size_t index, Worker worker)
{
    Audit *audit = context;
    audit->checks[index] =
        verify_session_under(worker.arena, &audit->sessions.items[index], audit->seals);
}

static void add_up(Audit *audit, const StoredSession *session, const ChainCheck *check)
{
    ChainCheck *total = &audit->total;
    bool alone = audit->archive->kind == ARCHIVE_LEDGER;
    if (check->state != CHAIN_INTACT)
        report_chain(audit, check, session->id,
                     alone ? session->path : archive_ledger_name(audit->arena, session->id));
    verify_add_counts(total, check);
    audit->open += !check->closed;
    if (check->policy.len && check->policy_ms >= total->policy_ms) {
        total->policy = check->policy;
        total->policy_ms = check->policy_ms;
    }
}

static void check_policies(Audit *audit)
{
    StrList names = archive_list(audit->archive, audit->arena, "policies");
    Map known = map_new(audit->arena);
    Arena scratch = {0};
    for (size_t i = 0; i < names.count; i++, arena_reset(&scratch)) {
        Digest named;
        if (!digest_from_hex(names.items[i], &named))
            continue;
        map_put(&known, names.items[i]);
        Str file = path_join(audit->arena, STR("policies"), names.items[i]), text;
        Error error;
        if (!archive_read(audit->archive, &scratch, file, SNAPSHOT_LIMIT, &text, &error))
            audit_problem(audit, "read-failed", file, "%s", error.message)->state =
                CHAIN_UNREADABLE;
        else if (!digest_eq(named, sha256(text)))
            audit_problem(audit, "policy-changed", file,
                          "it does not match the digest that names it: the snapshot was edited");
    }
    arena_free(&scratch);
    size_t stored = known.entries.count;
    for (size_t i = 0; i < audit->sessions.count; i++)
        for (size_t j = 0; j < audit->checks[i].policies.count; j++)
            map_put(&known, audit->checks[i].policies.items[j]);
    audit->missing_policies = (int64_t)(known.entries.count - stored);
}

static void check_manifest(Audit *audit)
{
    const Archive *archive = audit->archive;
    Str signed_digest = audit->checkpoint_holds ? audit->checkpoint.manifest : STR("");
    int64_t stated = json_int(json_get(archive->manifest, "left_out"), audit->left_out);
    /* A proof hides other sessions' seals, so only the machine's own word counts them all. */
    if (archive->has_proof && stated > audit->left_out && stated <= audit->seals->tree.size)
        audit->left_out = stated;
    audit->manifest_signed = str_is(signed_digest, sha256_hex(archive->manifest_text).text);
    if (signed_digest.len && !audit->manifest_signed)
        audit_problem(audit, "manifest-changed", STR(MANIFEST_FILE),
                      "it is not the one that the checkpoint signs: it was %s",
                      archive_is_bundle(archive) ? "edited" : "deleted");
    else if (audit->problems.count == 0 && archive_is_bundle(archive) && !audit->manifest_signed)
        audit_problem(audit, "manifest-changed", STR(MANIFEST_FILE),
                      "the checkpoint does not sign it: the checkpoint was replaced");
    else if (audit->problems.count == 0 && stated != audit->left_out)
        audit_problem(audit, "manifest-changed", STR(MANIFEST_FILE),
                      "it counts %" PRId64 " left out, and the seals %" PRId64
                      ": a session was taken out of the bundle or put in",
                      stated, audit->left_out);
}

void audit_run(Audit *audit, const AnchorSet *anchors, Str only)
{
    Arena *arena = audit->arena;
    bool needs_seals = archive_needs_seals(audit->archive, arena);
    audit->seals = seal_table_load(arena, audit->archive);
    report_chain(audit, &audit->seals->check, STR(""), STR(SEALS_FILE));
    audit_checkpoints(audit, anchors);
    list_sessions(audit, only);
    if (needs_seals && !audit->seals->present && audit->sessions.count)
        audit_problem(audit, "seals-missing", STR(SEALS_FILE), "it is missing: it was deleted");
    audit->checks = arena_array(arena, audit->sessions.count, sizeof(ChainCheck));
    parallel_for(arena, audit->sessions.count, EVERY_CORE, check_session, audit);
    for (size_t i = 0; i < audit->sessions.count; i++)
        add_up(audit, &audit->sessions.items[i], &audit->checks[i]);
    audit->total.erased += audit->seals->check.erased;
    if (audit->archive->kind != ARCHIVE_LEDGER)
        check_policies(audit);
    check_manifest(audit);
    audit_times(audit);
}

ChainState audit_state(const Audit *audit)
{
    ChainState state = CHAIN_INTACT;
    for (size_t i = 0; i < audit->problems.count && state != CHAIN_TAMPERED; i++)
        state = audit->problems.items[i].state;
    return state;
}

bool audit_is_intact(const Audit *audit)
{
    return audit->problems.count == 0 && audit->total.records > 0;
}

bool audit_is_anchored(const Audit *audit)
{
    return audit_is_intact(audit) && audit->total.anchored == audit->total.records &&
           audit->timing.unproven == 0;
}

bool audit_is_complete(const Audit *audit)
{
    return audit_is_intact(audit) &&
           audit->open + audit->total.ungated + audit->total.gaps + audit->missing_policies == 0;
}

bool audit_is_whole(const Audit *audit)
{
    return audit_is_intact(audit) && verify_is_whole(&audit->total);
}
