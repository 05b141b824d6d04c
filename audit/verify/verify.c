#include "audit/verify/verify.h"

#include <inttypes.h>

#include "audit/verify/seal_table.h"
#include "audit/verify/walk.h"
#include "base/system/clock.h"
#include "base/system/file.h"
#include "ledger/seals.h"

/* Up to this size, checking every seal is as quick as picking out one session's. */
enum { SMALL_SEALS = 1 << 20, MOST_POLICIES_NOTED = 256 };

static void note_call(Arena *arena, ChainCheck *check, const Record *record,
                      const HeadMembers *members)
{
    bool enforced =
        !outcome_is(record->outcome, OUTCOME_OBSERVED) && !head_member(record, members, "mode").len;
    if (outcome_is(record->outcome, OUTCOME_UNGATED))
        enforced = str_is(json_source(head_member(record, members, "ran")), "false") ||
                   json_is_true(head_member(record, members, "hookless"));
    check->ungated += !enforced;
    Str policy = json_raw_string(head_member(record, members, "policy"));
    if (policy.len == 0)
        return;
    if (!str_eq(policy, check->policy)) {
        check->policy = arena_copy(arena, policy);
        if (check->policies.count < MOST_POLICIES_NOTED && !str_list_has(&check->policies, policy))
            str_list_add(arena, &check->policies, check->policy);
    }
    check->policy_ms = record_time_ms(record);
}

static void note_coverage(Arena *arena, ChainCheck *check, const Record *record,
                          const HeadMembers *members)
{
    if (record_is(record, KIND_CALL)) {
        note_call(arena, check, record, members);
        /* A late look at the transcript adds to a session without opening it again. */
        check->closed = check->closed && !str_is(record->source, "hook");
    } else if (record_is(record, KIND_SESSION) && str_in(record->event, "start end")) {
        check->closed = str_is(record->event, "end");
    } else if (record_is(record, KIND_FLAG)) {
        for (JsonCursor at = json_each(record->rules); json_next(&at);) {
            Str rule = json_raw_string(at.value);
            check->gaps += str_in(rule, "transcript.shrank transcript.changed");
            check->ungated += str_in(rule, "transcript.ran-blocked transcript.input-changed");
        }
    } else if (record_is(record, KIND_DETAIL)) {
        check->gaps += str_is(record->event, "corrupt");
    }
}

static void note_omissions(ChainCheck *check, const Record *record, const HeadMembers *members)
{
    if (record_tells_of_unread(record)) {
        int64_t unread = json_int(head_member(record, members, "unread"), 0);
        unread = unread < 0 || unread > INT32_MAX ? 1 : unread;
        check->gaps += unread - check->unread;
        check->unread = unread;
    }
    int64_t bytes = json_int(head_member(record, members, "self_redacted"), 0);
    if (bytes <= 0 || bytes > INT32_MAX)
        return;
    check->self_redacted += bytes;
    check->hidden += json_is_true(head_member(record, members, "managed")) ? bytes : 0;
}

static void check_seal(Walk *walk, const Record *record, const Seal *seal, int64_t anchored_seals)
{
    ChainCheck *check = walk->check;
    if (seal_is_of(seal, record)) {
        check->sealed = seal->count;
        batches_add_seal(walk->arena, &check->batches, seal->seq, seal->time_ms);
        check->anchored = seal->seq <= anchored_seals ? seal->count : check->anchored;
    } else if (check->sealed + 1 >= seal->count) {
        check_fault(walk->arena, check, seal->count, "seal-mismatch",
                    "it is not the record that seal %" PRId64 " vouches for: it was rewritten",
                    seal->seq);
    } else {
        check_fault(walk->arena, check, seal->count, "seal-mismatch",
                    "it is not the record that seal %" PRId64 " vouches for: the chain was "
                    "recomputed from one of records %" PRId64 " to %" PRId64,
                    seal->seq, check->sealed + 1, seal->count);
    }
}

/* Anyone can append to a chain or edit a manifest, with no key. So a bundle holds nothing past its
 * seals, and a digests-only one no bodies at all. */
static void check_bundled(Walk *walk, const StoredSession *session, const Record *record,
                          SealList seals)
{
    if (record->seq > seals_reach(seals))
        check_fault(walk->arena, walk->check, record->seq, "record-unsealed",
                    "no seal vouches for it, as one does for every record in a bundle: it was "
                    "added afterwards");
    else if (session->digests_only && record->body.len)
        check_fault(
            walk->arena, walk->check, record->seq, "manifest-changed",
            "it has a body, though the manifest says digests-only: the manifest was edited");
}

static ChainCheck check_once(Arena *arena, const StoredSession *session, SealList seals,
                             int64_t anchored_seals)
{
    ChainCheck check = {0};
    bool alone = session->archive->kind == ARCHIVE_LEDGER;
    WalkRules rules = {.session = session->id,
                       .any_session = alone,
                       .digests_only = session->digests_only,
                       .erasures_sealed = alone ? INT64_MAX : seals_reach(seals)};
    Walk walk =
        walk_start(arena, &check, (Extent){session->path, session->start, session->end}, rules);
    size_t next = 0;
    for (Record record; walk_next(&walk, &record);) {
        note_coverage(arena, &check, &record, &walk.members);
        note_omissions(&check, &record, &walk.members);
        batches_add_record(&check.batches, &record);
        if (archive_is_bundle(session->archive))
            check_bundled(&walk, session, &record, seals);
        for (; next < seals.count && seals.items[next].count == record.seq; next++)
            check_seal(&walk, &record, &seals.items[next], anchored_seals);
    }
    if (next < seals.count)
        check_fault(arena, &check, check.records + 1, "truncated",
                    "it is %s, though seal %" PRId64 " vouches for %" PRId64
                    " records: the ledger was truncated",
                    check.torn_bytes ? "cut short" : "missing", seals.items[seals.count - 1].seq,
                    seals_reach(seals));
    walk_finish(&walk);
    return check;
}

static bool is_being_written(const StoredSession *session)
{
    struct stat status;
    return session->end == LINES_TO_END && stat(session->path.ptr, &status) == 0 &&
           (status.st_size != session->size || file_modified_ms(&status) != session->modified_ms ||
            clock_now_ms() - session->modified_ms < MINUTE_MS);
}

ChainCheck verify_session_under(Arena *arena, const StoredSession *session, const SealTable *seals)
{
    ChainCheck check =
        check_once(arena, session, seal_table_find(seals, session->id), seals->anchored);
    if (check.state != CHAIN_TAMPERED || !is_being_written(session))
        return check;
    /* A repair may have replaced the tail, or an erasure been sealed, since the seals were read. */
    const SealTable *fresh = seal_table_load_one(arena, session->archive, session->id);
    SealList now = seal_table_find(fresh, session->id);
    bool kept = seals_reach(now) >= seals_reach(seal_table_find(seals, session->id));
    return kept ? check_once(arena, session, now, seals->anchored) : check;
}

static bool has_many_seals(Arena *arena, const Archive *archive)
{
    Extent extent = {0};
    struct stat status;
    return archive_locate(archive, arena, STR(SEALS_FILE), &extent) &&
           stat(extent.path.ptr, &status) == 0 && status.st_size > SMALL_SEALS;
}

void verify_expect_only(Archive *archive, const StrList *sessions)
{
    if (!archive->seals && has_many_seals(archive->arena, archive))
        archive->seals =
            seal_table_load_some(archive->arena, archive, sessions->items, sessions->count);
}

static const SealTable *seals_for(Arena *arena, const StoredSession *session)
{
    Archive *archive = session->archive;
    if (!archive->seals && has_many_seals(arena, archive) && archive->sessions_checked++ == 0)
        return seal_table_load_one(arena, archive, session->id);
    if (!archive->seals)
        archive->seals = seal_table_load(archive->arena, archive);
    return archive->seals;
}

ChainCheck verify_session(Arena *arena, const StoredSession *session)
{
    const SealTable *seals = seals_for(arena, session);
    ChainCheck check = verify_session_under(arena, session, seals);
    if (check.state == CHAIN_INTACT && seals->check.state != CHAIN_INTACT) {
        check_fault(arena, &check, 0, seals->check.fault, SEALS_FILE ", record %" PRId64 ": %s",
                    seals->check.bad_record, seals->check.problem.ptr);
        check.state = seals->check.state;
    }
    if (!seals->present && archive_needs_seals(session->archive, arena))
        check_fault(arena, &check, 0, "seals-missing", SEALS_FILE " was deleted");
    return check;
}

Str verify_summary(Arena *arena, const ChainCheck *check)
{
    if (check->state == CHAIN_INTACT)
        return arena_format(arena, "intact: %" PRId64 " record%s, %" PRId64 " sealed",
                            check->records, check->records == 1 ? "" : "s", check->sealed);
    const char *state = check->state == CHAIN_TAMPERED ? "tampered" : "cannot read";
    if (check->bad_record == 0)
        return arena_format(arena, "%s: %s", state, check->problem.ptr);
    return arena_format(arena, "%s: record %" PRId64 ": %s", state, check->bad_record,
                        check->problem.ptr);
}

bool verify_is_whole(const ChainCheck *check)
{
    return check->erased + check->withheld + check->hidden == 0;
}

void verify_add_counts(ChainCheck *total, const ChainCheck *check)
{
    total->records += check->records;
    total->sealed += check->sealed;
    total->anchored += check->anchored;
    total->torn_bytes += check->torn_bytes;
    total->repairs += check->repairs;
    total->erased += check->erased;
    total->withheld += check->withheld;
    total->ungated += check->ungated;
    total->gaps += check->gaps;
    total->unread += check->unread;
    total->self_redacted += check->self_redacted;
    total->hidden += check->hidden;
}
