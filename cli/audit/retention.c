#include "cli/audit/retention.h"

#include <stdlib.h>

#include "base/system/clock.h"
#include "cli/audit/anchoring.h"
#include "cli/terminal/words.h"
#include "ledger/chain.h"

typedef struct {
    const StoredSession *session;
    int64_t active_ms;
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
                    .max_bytes = json_int(policy_setting(policy, "retention.max_size"), -1)};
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

/* The last record tells when a session was active, which for an import is long before its file was
 * written, and whether it has been pruned since. */
static bool is_candidate(Arena *scratch, const Home *home, Limits limits, Candidate *candidate)
{
    const StoredSession *session = candidate->session;
    Chain chain;
    Record last;
    candidate->active_ms = session->modified_ms;
    if (str_eq(session->id, limits.spared) ||
        file_exists(outbox_path(scratch, home, session->id).ptr))
        return false;
    if (!chain_open_to_read(&chain, scratch, session->path, NULL))
        return true;
    bool has_last = chain_record_at(&chain, scratch, chain.committed.offset, &last);
    Record before;
    /* After a crash the erase record can be there with the bodies still before it. */
    bool pruned = has_last && record_is(&last, KIND_ERASE) && str_in(last.event, "prune session") &&
                  chain_record_at(&chain, scratch, 0, &before) && before.body.len == 0 &&
                  !file_exists(arena_format(scratch, "%s.new", session->path.ptr).ptr);
    chain_close(&chain);
    if (!has_last)
        return true;
    int64_t last_ms = record_time_ms(&last);
    if (last_ms > 0 && last_ms < candidate->active_ms)
        candidate->active_ms = last_ms;
    bool may_be_running =
        str_is(last.source, "hook") && !str_is(last.event, "end") &&
        clock_now_ms() - candidate->active_ms < HOUR_MS &&
        (limits.max_age_ms < 0 || clock_now_ms() - candidate->active_ms < limits.max_age_ms);
    return !pruned && !(limits.unattended && may_be_running);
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
        Candidate candidate = {&sessions->items[i], 0};
        if (is_candidate(&scratch, home, limits, &candidate))
            *LIST_PUSH(arena, &candidates) = candidate;
    }
    arena_free(&scratch);
    if (candidates.count > 1)
        qsort(candidates.items, candidates.count, sizeof(Candidate), compare_oldest_first);
    return candidates;
}

bool pruning_plan(Arena *arena, Home *home, Limits limits, Pruning *pruning, Error *error)
{
    *pruning = (Pruning){0};
    Source source;
    if (!source_open_home(arena, home->path, &source, error))
        return false;
    for (size_t i = 0; i < source.sessions.count; i++)
        pruning->bytes_after += source.sessions.items[i].size;
    CandidateList candidates = find_candidates(arena, home, limits, &source.sessions);
    for (size_t i = 0; i < candidates.count; i++) {
        const Candidate *candidate = &candidates.items[i];
        bool old =
            limits.max_age_ms >= 0 && clock_now_ms() - candidate->active_ms >= limits.max_age_ms;
        if (!old && (limits.max_bytes < 0 || pruning->bytes_after <= limits.max_bytes))
            break;
        ErasePlan plan;
        Error cause;
        if (!erase_plan(arena, source.archives.items[0], candidate->session, (EraseChoice){0},
                        &plan, &cause)) {
            str_list_add(arena, &pruning->refused, arena_copy(arena, str_from(cause.message)));
        } else if (!erase_plan_is_empty(&plan)) {
            *LIST_PUSH(arena, &pruning->plans) = plan;
            pruning->bodies += plan.bodies;
            pruning->bytes += plan.bytes;
            pruning->bytes_after -= plan.bytes;
        }
    }
    return true;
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
