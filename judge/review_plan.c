/* Choosing what is sent. */
#include <inttypes.h>
#include <stdlib.h>

#include "audit/verify/verify.h"
#include "judge/last_pass.h"
#include "judge/review.h"

SessionReview *review_add(Review *review, const StoredSession *session)
{
    SessionReview *added = ARENA_NEW(review->arena, SessionReview);
    added->stored = *session;
    return *LIST_PUSH(review->arena, &review->sessions) = added;
}

void review_close(Review *review)
{
    for (size_t i = 0; i < review->sessions.count; i++)
        arena_free(&review->sessions.items[i]->memory);
}

void review_omit(Review *review, SessionReview *session, Omission omission)
{
    for (size_t i = 0; i < session->omissions.count;) {
        Omission *other = &session->omissions.items[i];
        bool before = other->range.to + 1 == omission.range.from;
        if (!str_eq(other->reason, omission.reason) ||
            !(before || omission.range.to + 1 == other->range.from)) {
            i++;
            continue;
        }
        omission.range = before ? (SeqRange){other->range.from, omission.range.to}
                                : (SeqRange){omission.range.from, other->range.to};
        *other = session->omissions.items[--session->omissions.count];
    }
    omission.reason = arena_copy(review->arena, omission.reason);
    *LIST_PUSH(review->arena, &session->omissions) = omission;
}

ReviewPrompt review_prompt(Arena *arena, const Review *review, const ReviewRequest *request)
{
    const SessionReview *session = request->session;
    const Rubric *rubric = &review->settings.rubric;
    if (request->part.is_last_pass)
        return last_pass_prompt(arena, rubric, &session->evidence, &session->verdicts,
                                request->part);
    return prompt_build(arena, rubric, &session->evidence, request->part);
}

bool review_lacks_last_pass(const SessionReview *session)
{
    int64_t latest_part = 0, latest_whole = 0;
    for (size_t i = 0; i < session->verdicts.count; i++) {
        const ReviewVerdict *verdict = &session->verdicts.items[i];
        int64_t *latest = verdict->scope == VERDICT_PART ? &latest_part : &latest_whole;
        if ((verdict->scope == VERDICT_PART || verdict->range.from == 1) && verdict->seq > *latest)
            *latest = verdict->seq;
    }
    return latest_part > latest_whole;
}

static void keep_applicable(const ReviewSettings *settings, ReviewVerdictList *verdicts)
{
    DigestHex reviewer = backend_identity(&settings->backend);
    bool any_reviewer = settings->backend.kind == BACKEND_NONE;
    size_t kept = 0;
    for (size_t i = 0; i < verdicts->count; i++) {
        const ReviewVerdict *verdict = &verdicts->items[i];
        bool same_rubric = str_is(verdict->rubric, settings->rubric.digest.text) ||
                           str_is(verdict->rubric, settings->rubric.first_digest.text);
        if (settings->any_verdict ||
            (same_rubric && (any_reviewer || str_is(verdict->reviewer, reviewer.text))))
            verdicts->items[kept++] = *verdict;
    }
    verdicts->count = kept;
}

static bool load(Review *review, SessionReview *session, Error *error)
{
    if (session->stored.digests_only)
        return fail(error, "its bundle holds digests only");
    ChainCheck check = verify_session(&session->memory, &session->stored);
    if (check.state != CHAIN_INTACT)
        return fail(error, "its chain does not verify (%s)",
                    verify_summary(&session->memory, &check).ptr);
    session->closed = check.closed;
    EvidenceLimits limits = {(size_t)review->settings.result_bytes,
                             prompt_line_limit(review->room)};
    if (!evidence_load(&session->memory, &session->stored, check.records, limits,
                       &session->evidence, error) ||
        !verdicts_read(review->arena, review->home, &session->evidence, &session->verdicts, error))
        return false;
    keep_applicable(&review->settings, &session->verdicts);
    return true;
}

static bool is_covered(const Review *review, const SessionReview *session, size_t exhibit)
{
    int64_t seq = session->evidence.exhibits.items[exhibit].seq;
    for (size_t i = 0; !review->settings.again && i < session->verdicts.count; i++)
        if (session->verdicts.items[i].scope != VERDICT_LAST_PASS &&
            seq >= session->verdicts.items[i].range.from &&
            seq <= session->verdicts.items[i].range.to)
            return true;
    return false;
}

static void plan_part(Review *review, SessionReview *session, ReviewPart part)
{
    ReviewRequest request = {.session = session, .part = part};
    Arena scratch = {0};
    ReviewPrompt prompt = review_prompt(&scratch, review, &request);
    request.tokens = prompt_tokens(&prompt);
    arena_free(&scratch);
    if (request.tokens > review->settings.budget_tokens - review->tokens) {
        Omission omission = {.reason = STR(LAST_PASS_TITLE " is over the token budget"),
                             .over_budget = true};
        if (!part.is_last_pass)
            omission = (Omission){part_range(&session->evidence, part),
                                  STR("over the token budget"), .over_budget = true};
        review_omit(review, session, omission);
        return;
    }
    review->tokens += request.tokens;
    session->requests++;
    *LIST_PUSH(review->arena, &review->requests) = request;
}

/* Plans exhibits `first` up to `end`, none of which has a verdict. */
static void plan_run(Review *review, SessionReview *session, size_t first, size_t end)
{
    size_t substantial = 0, readable = 0;
    for (size_t i = first; i < end; i++) {
        const Exhibit *exhibit = &session->evidence.exhibits.items[i];
        substantial += !(exhibit->roles & ROLE_SETTING);
        readable += !(exhibit->roles & ROLE_SETTING) && !exhibit->erased;
    }
    /* What retention has erased would otherwise count as unreviewed for ever. */
    if (substantial && !readable && !review->settings.any_verdict) {
        SeqRange range =
            part_range(&session->evidence, (ReviewPart){.first = first, .count = end - first});
        review_omit(review, session, (Omission){range, .reason = STR("the bodies were erased")});
    }
    while (readable && first < end) {
        ReviewPart part = part_take(&session->evidence, first, end, review->room);
        plan_part(review, session, part);
        first += part.count;
    }
}

static bool has_work(const Review *review, const SessionReview *session)
{
    for (size_t i = 0; i < session->evidence.exhibits.count; i++)
        if (!is_covered(review, session, i))
            return true;
    return review_lacks_last_pass(session);
}

/* `planned` is how many requests came before the session's own. */
static bool needs_last_pass(const Review *review, const SessionReview *session, size_t planned)
{
    for (size_t i = planned; i < review->requests.count; i++) {
        ReviewPart part = review->requests.items[i].part;
        if (part_goes_on(&session->evidence, part))
            return true;
        if (part.first == 0)
            return false;
    }
    return review_lacks_last_pass(session);
}

static void plan_session(Review *review, SessionReview *session)
{
    Error error;
    Evidence *evidence = &session->evidence;
    /* Files are read last, since most sessions of a regular run need nothing. */
    if (!load(review, session, &error) ||
        (review->settings.with_files && has_work(review, session) &&
         !evidence_add_files(evidence, review->home, &error))) {
        review_omit(review, session, (Omission){.reason = str_from(error.message)});
        return;
    }
    size_t count = evidence->exhibits.count, planned = review->requests.count;
    for (size_t first = 0; first < count;) {
        size_t end = first;
        while (end < count && !is_covered(review, session, end))
            end++;
        plan_run(review, session, first, end);
        first = end + 1;
    }
    if (!session->omissions.count && needs_last_pass(review, session, planned))
        plan_part(review, session, last_pass_part(evidence, review->room));
}

static int by_priority(const void *a, const void *b)
{
    const SessionReview *left = *(SessionReview *const *)a, *right = *(SessionReview *const *)b;
    if (left->flags != right->flags)
        return left->flags > right->flags ? -1 : 1;
    if (left->ended_ms != right->ended_ms)
        return left->ended_ms > right->ended_ms ? -1 : 1;
    return str_compare(left->stored.id, right->stored.id);
}

bool review_plan(Review *review, Error *error)
{
    const Backend *backend = &review->settings.backend;
    review->room = prompt_room(review->arena, &review->settings.rubric,
                               backend->context_tokens - backend->answer_tokens);
    if (!review->room)
        return fail(error,
                    "a context of %" PRId64 " tokens leaves no room for records beside the rubric "
                    "and an answer of %" PRId64,
                    backend->context_tokens, backend->answer_tokens);
    if (review->sessions.count)
        qsort((void *)review->sessions.items, review->sessions.count, sizeof(SessionReview *),
              by_priority);
    for (size_t i = 0; i < review->sessions.count; i++) {
        SessionReview *session = review->sessions.items[i];
        plan_session(review, session);
        /* Memory then follows the budget, however many sessions there are. */
        if (!session->requests) {
            arena_free(&session->memory);
            session->evidence = (Evidence){0};
        }
    }
    return true;
}
