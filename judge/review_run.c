/* Sending the planned requests, several at a time. */
#include <pthread.h>

#include "audit/bundle/erase.h"
#include "base/system/clock.h"
#include "base/system/file.h"
#include "judge/citations.h"
#include "judge/last_pass.h"
#include "judge/own_session.h"
#include "judge/review.h"

enum { TICK_US = 10000, FAILURES_IN_A_ROW = 3 };

/* The lock guards all of this, the Review, and the home. */
typedef struct {
    Review *review;
    pthread_mutex_t lock;
    size_t next, done;
    size_t failures; /* in a row, of the kind that no prompt would escape */
    Str last_failure;
} Runner;

typedef struct {
    ReviewRequest request;
    BackendReply reply;
    Answer answer;
    Error error;
} Attempt;

static bool ask(Arena *scratch, const Review *review, Attempt *attempt)
{
    const Backend *backend = &review->settings.backend;
    ReviewPrompt prompt = review_prompt(scratch, review, &attempt->request);
    Str ticket = review_ticket_issue(scratch, review->home, backend->timeout_ms);
    return evidence_is_current(&attempt->request.session->evidence, &attempt->error) &&
           backend_ask(scratch, backend, &prompt, ticket, &attempt->reply, &attempt->error) &&
           answer_parse(scratch, attempt->reply.text, &attempt->answer, &attempt->error) &&
           citations_check(scratch, &attempt->request.session->evidence, &attempt->answer,
                           &attempt->error);
}

static VerdictScope scope_of(const Evidence *evidence, ReviewPart part)
{
    return part.is_last_pass              ? VERDICT_LAST_PASS
           : part_goes_on(evidence, part) ? VERDICT_PART
                                          : VERDICT_TO_END;
}

static ReviewVerdict verdict_from(Arena *scratch, const Review *review, const Attempt *attempt)
{
    const Backend *backend = &review->settings.backend;
    const Evidence *evidence = &attempt->request.session->evidence;
    ReviewPart part = attempt->request.part;
    SeqRange range = part_range(evidence, part);
    DigestHex last = digest_hex(evidence->places.items[range.to - 1].hash);
    DigestHex reviewer = backend_identity(backend);
    Str model = backend->model.len ? backend->model : backend_name(backend->kind);
    ReviewVerdict verdict = {.range = range,
                             .scope = scope_of(evidence, part),
                             .last = arena_copy(scratch, digest_hex_str(&last)),
                             .rubric = digest_hex_str(&review->settings.rubric.digest),
                             .reviewer = arena_copy(scratch, digest_hex_str(&reviewer)),
                             .backend = backend_name(backend->kind),
                             .model = attempt->reply.model.len ? attempt->reply.model : model,
                             .summary = attempt->answer.summary,
                             .sent = part.is_last_pass ? 0 : (int64_t)part.count};
    review_usage_add(&verdict.usage, attempt->reply.usage);
    for (size_t i = part.first; i < part.first + (size_t)verdict.sent; i++) {
        verdict.trimmed += evidence->exhibits.items[i].trimmed;
        verdict.erased += evidence->exhibits.items[i].erased;
    }
    for (size_t i = 0; i < attempt->answer.findings.count; i++) {
        const ReviewFinding *finding = &attempt->answer.findings.items[i];
        ReviewFindingList *list = finding->supported ? &verdict.findings : &verdict.unsupported;
        *LIST_PUSH(scratch, list) = *finding;
    }
    return verdict;
}

static bool store(Arena *scratch, Review *review, Attempt *attempt)
{
    SessionReview *session = attempt->request.session;
    ReviewVerdict verdict = verdict_from(scratch, review, attempt);
    if (!verdict_store(review->arena, review->home, &session->stored, session->closed, &verdict,
                       &attempt->error)) {
        attempt->reply.failure = FAILURE_OF_ALL;
        return fail_within(&attempt->error, "the verdict could not be recorded");
    }
    *LIST_PUSH(review->arena, &session->verdicts) = verdict;
    return true;
}

/* A verdict may quote what an erasure has just taken out, or is about to. */
static bool store_unless_erased(Arena *scratch, Review *review, Attempt *attempt)
{
    int lock = erase_lock(review->home, scratch, &attempt->error);
    bool stored = lock >= 0 &&
                  evidence_is_current(&attempt->request.session->evidence, &attempt->error) &&
                  store(scratch, review, attempt);
    fd_close(&lock);
    return stored;
}

static void add_request(Review *review, SessionReview *session, ReviewPart part)
{
    *LIST_PUSH(review->arena, &review->requests) = (ReviewRequest){session, .part = part};
    session->requests++;
}

/* Asks again with less: two halves of a part, or a shorter outline. */
static bool shorten(Review *review, const ReviewRequest *request)
{
    ReviewPart first = request->part;
    first.background_room /= 2;
    if (first.is_last_pass ? first.background_room < LAST_PASS_LEAST_ROOM : first.count < 2)
        return false;
    ReviewPart second = first;
    if (!first.is_last_pass) {
        first.count /= 2;
        second.first += first.count;
        second.count -= first.count;
        add_request(review, request->session, first);
    }
    add_request(review, request->session, second);
    return true;
}

static void omit(Review *review, const ReviewRequest *request, Str reason)
{
    Omission omission = {part_range(&request->session->evidence, request->part), .reason = reason};
    if (request->part.is_last_pass)
        omission = (Omission){.reason = arena_format(review->arena, LAST_PASS_TITLE " failed: %.*s",
                                                     STR_ARG(reason))};
    review_omit(review, request->session, omission);
}

static void settle(Arena *scratch, Runner *runner, Attempt *attempt, bool answered)
{
    Review *review = runner->review;
    review_usage_add(&attempt->request.session->usage, attempt->reply.usage);
    if (answered && store_unless_erased(scratch, review, attempt)) {
        runner->failures = 0;
        return;
    }
    Failure failure = attempt->reply.failure;
    if (failure == FAILURE_TOO_LONG && shorten(review, &attempt->request))
        return;
    omit(review, &attempt->request, str_from(attempt->error.message));
    if (failure != FAILURE_OF_THIS) {
        runner->failures++;
        runner->last_failure = arena_copy(review->arena, str_from(attempt->error.message));
    }
}

/* Called with the lock, which it lets go of while it waits for the model. */
static void do_next(Runner *runner)
{
    Attempt attempt = {.request = runner->review->requests.items[runner->next++]};
    if (runner->failures >= FAILURES_IN_A_ROW) {
        attempt.request.session->requests--;
        omit(runner->review, &attempt.request, runner->last_failure);
    } else {
        Arena scratch = {0};
        pthread_mutex_unlock(&runner->lock);
        bool answered = ask(&scratch, runner->review, &attempt);
        pthread_mutex_lock(&runner->lock);
        settle(&scratch, runner, &attempt, answered);
        arena_free(&scratch);
    }
    runner->done++;
}

static void *work(void *context)
{
    Runner *runner = context;
    pthread_mutex_lock(&runner->lock);
    while (runner->next < runner->review->requests.count)
        do_next(runner);
    pthread_mutex_unlock(&runner->lock);
    return NULL;
}

static void watch(Runner *runner, ReviewTick *tick, void *context)
{
    for (;;) {
        pthread_mutex_lock(&runner->lock);
        size_t done = runner->done, total = runner->review->requests.count;
        pthread_mutex_unlock(&runner->lock);
        if (done == total)
            return;
        tick(context, done, total);
        clock_sleep_us(TICK_US);
    }
}

static bool run_waiting(Runner *runner, ReviewTick *tick, void *context, Error *error)
{
    size_t waiting = runner->review->requests.count - runner->next, started = 0;
    pthread_t threads[MOST_JOBS];
    while (started < waiting && started < MOST_JOBS &&
           (int64_t)started < runner->review->settings.jobs &&
           pthread_create(&threads[started], NULL, work, runner) == 0)
        started++;
    if (waiting && !started)
        return fail(error, "cannot start a thread");
    if (tick)
        watch(runner, tick, context);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    return true;
}

/* A last pass waits for its parts, and only they show whether it is needed: one may fail, or be
 * split. */
static void withdraw_last_passes(Review *review)
{
    size_t kept = 0;
    for (size_t i = 0; i < review->requests.count; i++) {
        ReviewRequest request = review->requests.items[i];
        if (request.part.is_last_pass)
            request.session->requests--;
        else
            review->requests.items[kept++] = request;
    }
    review->requests.count = kept;
}

static void add_last_passes(Review *review)
{
    for (size_t i = 0; i < review->sessions.count; i++) {
        SessionReview *session = review->sessions.items[i];
        if (!session->omissions.count && review_lacks_last_pass(session))
            add_request(review, session, last_pass_part(&session->evidence, review->room));
    }
}

bool review_run(Review *review, ReviewTick *tick, void *context, Error *error)
{
    if (!review->requests.count)
        return true;
    if (!backend_is_ready(&review->settings.backend, error) ||
        !home_load_key(review->home, true, error))
        return false;
    Runner runner = {.review = review, .lock = PTHREAD_MUTEX_INITIALIZER};
    withdraw_last_passes(review);
    if (!run_waiting(&runner, tick, context, error))
        return false;
    add_last_passes(review);
    return run_waiting(&runner, tick, context, error);
}
