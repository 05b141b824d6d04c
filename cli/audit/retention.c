#include "cli/audit/retention.h"

#include <stdlib.h>

#include "base/system/clock.h"
#include "cli/audit/anchoring.h"
#include "cli/keep/forget.h"
#include "cli/terminal/words.h"
#include "ledger/ledger.h"
#include "ledger/reader.h"

typedef struct {
    const StoredSession *session;
    int64_t active_ms;
    bool pruned, may_be_running, spared;
} Candidate;
typedef LIST(Candidate) CandidateList;

bool retention_allows(const Policy *policy, const char *verb, Error *error)
{
    for (JsonCursor at = json_each(policy_setting(policy, "retention.forbid")); json_next(&at);)
        if (json_is(at.value, verb))
            return fail(error, "the policy forbids `hooktally %s` (retention.forbid)", verb);
    return policy_problem(policy).len == 0 ||
           fail(error,
                "nothing is erased while a policy file does not load, as it may forbid that");
}

Limits retention_limits(const Policy *policy)
{
    return (Limits){.max_age_ms = json_int(policy_setting(policy, "retention.max_age"), -1),
                    .max_bytes = json_int(policy_setting(policy, "retention.max_size"), -1),
                    .from_policy = true};
}

Str limits_words(Arena *arena, Limits limits)
{
    Buf words = buf_new(arena);
    if (limits.max_age_ms >= 0)
        buf_format(&words, "older than %s", words_duration(arena, limits.max_age_ms).ptr);
    if (limits.max_bytes >= 0)
        buf_format(&words, "%sover %s in all", words.len ? ", or " : "",
                   words_size(arena, limits.max_bytes).ptr);
    return buf_str(&words);
}

Str limits_out_of_reach(Arena *arena, Limits limits)
{
    return arena_format(arena,
                        "heads alone, which always stay, exceed retention.max_size (%s), so no "
                        "body is dropped for its sake",
                        words_size(arena, limits.max_bytes).ptr);
}

/* The last record tells when a session was active, which for an import is long before its file was
 * written, and whether it has been pruned since. */
static void read_last_record(Arena *scratch, Candidate *candidate)
{
    const StoredSession *session = candidate->session;
    Chain chain;
    Record last, first;
    if (!chain_open_to_read(&chain, scratch, session->path, NULL))
        return;
    if (chain_record_at(&chain, scratch, chain.committed.offset, &last)) {
        /* After a crash the erase record can be there with the bodies still before it. */
        candidate->pruned = record_is(&last, KIND_ERASE) && str_in(last.event, "prune session") &&
                            chain_record_at(&chain, scratch, 0, &first) && first.body.len == 0 &&
                            !file_exists(arena_format(scratch, "%s.new", session->path.ptr).ptr);
        int64_t last_ms = record_time_ms(&last);
        if (last_ms > 0 && last_ms < candidate->active_ms)
            candidate->active_ms = last_ms;
        candidate->may_be_running = str_is(last.source, "hook") && !str_is(last.event, "end") &&
                                    clock_now_ms() - candidate->active_ms < HOUR_MS;
    }
    chain_close(&chain);
}

static bool is_too_old(const Candidate *candidate, Limits limits)
{
    return limits.max_age_ms >= 0 && clock_now_ms() - candidate->active_ms >= limits.max_age_ms;
}

static int compare_oldest_first(const void *first, const void *second)
{
    const Candidate *a = first, *b = second;
    return a->active_ms != b->active_ms
               ? (a->active_ms > b->active_ms) - (a->active_ms < b->active_ms)
               : str_compare(a->session->id, b->session->id);
}

static CandidateList find_candidates(Arena *arena, const Home *home, Limits limits,
                                     const StoredSessionList *sessions)
{
    CandidateList candidates = {0};
    Arena scratch = {0};
    for (size_t i = 0; i < sessions->count; i++, arena_reset(&scratch)) {
        const StoredSession *session = &sessions->items[i];
        Candidate *candidate = LIST_PUSH(arena, &candidates);
        *candidate = (Candidate){.session = session, .active_ms = session->modified_ms};
        read_last_record(&scratch, candidate);
        candidate->spared =
            str_eq(session->id, limits.spared) ||
            file_exists(outbox_path(&scratch, home, session->id).ptr) ||
            (limits.unattended && candidate->may_be_running && !is_too_old(candidate, limits));
    }
    arena_free(&scratch);
    if (candidates.count > 1)
        qsort(candidates.items, candidates.count, sizeof(Candidate), compare_oldest_first);
    return candidates;
}

/* Caches go before any body does, since they can be made again. */
static void count_bytes(Arena *arena, const Home *home, CandidateList candidates, Pruning *pruning)
{
    for (size_t i = 0; i < candidates.count; i++) {
        const StoredSession *session = candidates.items[i].session;
        int64_t cache = folder_bytes(home_session_path(home, arena, session->id, CACHE_FOLDER).ptr);
        pruning->bytes_after += session->size;
        if (candidates.items[i].may_be_running) {
            pruning->bytes_after += cache;
        } else if (cache) {
            pruning->cache_bytes += cache;
            str_list_add(arena, &pruning->idle, session->id);
        }
    }
}

static bool heads_exceed(CandidateList candidates, int64_t limit)
{
    int64_t heads = 0;
    for (size_t i = 0; i < candidates.count; i++)
        heads += candidates.items[i].pruned ? candidates.items[i].session->size : 0;
    for (size_t i = 0; i < candidates.count && heads <= limit; i++) {
        RecordReader reader;
        if (candidates.items[i].pruned ||
            !reader_open(&reader, candidates.items[i].session->path.ptr, 0, LINES_TO_END, NULL))
            continue;
        for (Record record; reader_next(&reader, &record);)
            heads += (int64_t)(record.line.len - record.body.len);
        reader_close(&reader);
    }
    return heads > limit;
}

static void add_plan(Arena *arena, const StoredSession *session, Pruning *pruning)
{
    ErasePlan plan;
    Error cause;
    if (!erase_plan(arena, session->archive, session, (EraseChoice){0}, &plan, &cause)) {
        str_list_add(arena, &pruning->refused, arena_copy(arena, str_from(cause.message)));
    } else if (!erase_plan_is_empty(&plan)) {
        *LIST_PUSH(arena, &pruning->plans) = plan;
        pruning->bodies += plan.bodies;
        pruning->bytes += plan.bytes;
        pruning->bytes_after -= plan.bytes;
    }
}

static bool is_too_large(const Pruning *pruning, Limits limits)
{
    return limits.max_bytes >= 0 && pruning->bytes_after > limits.max_bytes;
}

bool pruning_plan(Arena *arena, Home *home, Limits limits, Pruning *pruning, Error *error)
{
    *pruning = (Pruning){0};
    Source source;
    if (!source_open_home(arena, home->path, &source, error))
        return false;
    CandidateList candidates = find_candidates(arena, home, limits, &source.sessions);
    count_bytes(arena, home, candidates, pruning);
    pruning->out_of_reach = limits.from_policy && is_too_large(pruning, limits) &&
                            heads_exceed(candidates, limits.max_bytes);
    for (size_t i = 0; i < candidates.count; i++) {
        const Candidate *candidate = &candidates.items[i];
        bool due = is_too_old(candidate, limits) ||
                   (is_too_large(pruning, limits) && !pruning->out_of_reach);
        if (due && !candidate->pruned && !candidate->spared)
            add_plan(arena, candidate->session, pruning);
    }
    return true;
}

bool pruning_apply(Home *home, const Pruning *pruning, EraseAct act, Error *error)
{
    for (size_t i = 0; i < pruning->idle.count; i++)
        ledger_drop_cache(home, home->arena, pruning->idle.items[i]);
    forget_pruned(home, &pruning->plans);
    return erase_apply(home, &pruning->plans, act, error);
}

void retention_put_plans(Buf *out, const ErasePlanList *plans, bool dry_run)
{
    int64_t bodies = 0;
    json_put_bool(out, "dry_run", dry_run);
    json_open_array(out, "sessions");
    for (size_t i = 0; i < plans->count; i++) {
        json_put_some(out, NULL, plans->items[i].session);
        bodies += plans->items[i].bodies;
    }
    json_close_array(out);
    json_put_int(out, "bodies", bodies);
}
