#include "judge/outcome.h"

#include <inttypes.h>
#include <stdlib.h>

#define SORT(list, compare)                                                                        \
    ((list).count ? qsort((list).items, (list).count, sizeof *(list).items, compare) : (void)0)

const char *review_status_name(ReviewStatus status)
{
    static const char *const names[] = {"empty", "reviewed", "skipped", "not reviewed"};
    return names[status];
}

static int ascending(int64_t left, int64_t right)
{
    return (left > right) - (left < right);
}

static int verdicts_in_order(const void *a, const void *b)
{
    const ReviewVerdict *left = a, *right = b;
    int order = ascending(left->range.from, right->range.from);
    return order ? order : ascending(left->seq, right->seq);
}

static int omissions_in_order(const void *a, const void *b)
{
    return ascending(((const Omission *)a)->range.from, ((const Omission *)b)->range.from);
}

static int64_t first_cited(const ListedFinding *listed)
{
    return listed->finding->evidence.count ? listed->finding->evidence.items[0].seq : 0;
}

static int worst_finding_first(const void *a, const void *b)
{
    const ListedFinding *left = a, *right = b;
    int order = ascending(left->finding->dismissed, right->finding->dismissed);
    order = order ? order : ascending(right->finding->severity, left->finding->severity);
    order = order ? order : ascending(first_cited(left), first_cited(right));
    order = order ? order : ascending(left->verdict, right->verdict);
    return order ? order : ascending((int64_t)left->number, (int64_t)right->number);
}

static int worst_session_first(const void *a, const void *b)
{
    const ReviewOutcome *left = a, *right = b;
    int order = ascending(right->severity, left->severity);
    order = order ? order : ascending(right->status, left->status);
    order =
        order ? order : ascending((int64_t)right->findings.count, (int64_t)left->findings.count);
    order = order ? order : ascending(right->session->flags, left->session->flags);
    order = order ? order : ascending(right->session->ended_ms, left->session->ended_ms);
    return order ? order : str_compare(left->session->stored.id, right->session->stored.id);
}

/* Two parts that saw the same background may report the same thing. */
static bool is_repeat(Map *seen, const ReviewFinding *finding, int64_t verdict)
{
    Buf key = buf_new(seen->arena);
    buf_format(&key, "%d %.*s", finding->severity, STR_ARG(finding->category));
    for (size_t i = 0; i < finding->evidence.count; i++)
        buf_format(&key, "\n%" PRId64 " %d %.*s", finding->evidence.items[i].seq,
                   finding->evidence.items[i].verified, STR_ARG(finding->evidence.items[i].quote));
    MapEntry *first = map_put(seen, buf_str(&key));
    if (!first->number)
        first->number = verdict;
    return first->number != verdict;
}

static void list_findings(Map *seen, ListedFindings *listed, const ReviewFindingList *findings,
                          int64_t verdict)
{
    for (size_t i = 0; i < findings->count; i++)
        if (!is_repeat(seen, &findings->items[i], verdict))
            *LIST_PUSH(seen->arena, listed) = (ListedFinding){&findings->items[i], verdict, i + 1};
}

static void add_once(Arena *arena, StrList *list, Str item)
{
    if (item.len && !str_list_has(list, item))
        str_list_add(arena, list, item);
}

/* What lies between two verdicts and was not omitted is no evidence: the first verdict, say. */
static bool is_omitted_between(const SessionReview *session, int64_t after, int64_t before)
{
    for (size_t i = 0; i < session->omissions.count; i++)
        if (session->omissions.items[i].range.from > after &&
            session->omissions.items[i].range.from < before)
            return true;
    return false;
}

/* A last pass speaks for all that came before it. */
static bool is_summed_up(const SessionReview *session, const ReviewVerdict *verdict)
{
    for (size_t i = 0; i < session->verdicts.count; i++)
        if (session->verdicts.items[i].scope == VERDICT_LAST_PASS &&
            session->verdicts.items[i].seq > verdict->seq)
            return true;
    return false;
}

static void take_verdict(Map *seen, ReviewOutcome *outcome, const ReviewVerdict *verdict)
{
    Arena *arena = seen->arena;
    list_findings(seen, &outcome->findings, &verdict->findings, verdict->seq);
    list_findings(seen, &outcome->unsupported, &verdict->unsupported, verdict->seq);
    if (!is_summed_up(outcome->session, verdict))
        add_once(arena, &outcome->summaries, verdict->summary);
    add_once(arena, &outcome->models, verdict->model);
    if (verdict->scope == VERDICT_LAST_PASS)
        return;

    SeqRange *last =
        outcome->covered.count ? &outcome->covered.items[outcome->covered.count - 1] : NULL;
    if (last && verdict->range.to <= last->to)
        return;
    outcome->trimmed += verdict->trimmed;
    outcome->erased += verdict->erased;
    if (last && !is_omitted_between(outcome->session, last->to, verdict->range.from))
        last->to = verdict->range.to;
    else
        *LIST_PUSH(arena, &outcome->covered) = verdict->range;
}

static ReviewOutcome outcome_of(Arena *arena, SessionReview *session)
{
    SORT(session->verdicts, verdicts_in_order);
    SORT(session->omissions, omissions_in_order);
    ReviewOutcome outcome = {session,
                             .status = session->verdicts.count ? REVIEW_DONE : REVIEW_EMPTY};
    Map seen = map_new(arena);
    for (size_t i = 0; i < session->verdicts.count; i++)
        take_verdict(&seen, &outcome, &session->verdicts.items[i]);
    for (size_t i = 0; i < session->omissions.count && outcome.status != REVIEW_FAILED; i++)
        outcome.status = session->omissions.items[i].over_budget ? REVIEW_SKIPPED : REVIEW_FAILED;
    SORT(outcome.findings, worst_finding_first);
    SORT(outcome.unsupported, worst_finding_first);
    if (outcome.findings.count && !outcome.findings.items[0].finding->dismissed)
        outcome.severity = outcome.findings.items[0].finding->severity;
    return outcome;
}

ReviewOutcomes review_outcomes(Arena *arena, Review *review)
{
    ReviewOutcomes outcomes = {0};
    for (size_t i = 0; i < review->sessions.count; i++)
        *LIST_PUSH(arena, &outcomes) = outcome_of(arena, review->sessions.items[i]);
    SORT(outcomes, worst_session_first);
    return outcomes;
}
