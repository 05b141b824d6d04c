#include <stdio.h>

#include "cli/context.h"
#include "cli/review/output.h"
#include "cli/review/settings.h"
#include "cli/terminal/progress.h"
#include "cli/views/select.h"
#include "judge/own_session.h"

static bool choose_sessions(const Invocation *invocation, Review *review, size_t *unreadable,
                            Error *error)
{
    bool many = option_given(invocation, "unreviewed") || option_given(invocation, "from");
    Selection selection;
    if (!select_sessions(invocation, &invocation->operands, many ? UNNAMED_IS_ALL : UNNAMED_IS_LAST,
                         &selection, error))
        return false;
    /* A timer may find nothing new, but a mistyped branch must not pass for a clean review. */
    if (!selection.sessions.count && !option_given(invocation, "unreviewed") &&
        !option_given(invocation, "since"))
        return fail(error,
                    selection.stored
                        ? "no session matches, so nothing was reviewed"
                        : "there are no sessions to review; `hooktally import` reads past ones");
    *unreadable = selection.unreadable;
    for (size_t i = 0; i < selection.sessions.count; i++) {
        const Summary *summary = &selection.sessions.items[i];
        if (invocation->operands.count ||
            !is_reviewers_own(review->arena, review->home, &summary->stored))
            review_add_summary(review, summary);
    }
    return true;
}

static void show_progress(void *context, size_t done, size_t total)
{
    Progress *progress = context;
    progress->total = (int64_t)total;
    progress_show(progress, (int64_t)done);
}

/* A session that nobody named is listed only if there is something to say. */
static void drop_uneventful(const Invocation *invocation, ReviewOutcomes *outcomes)
{
    size_t kept = 0;
    for (size_t i = 0; i < outcomes->count; i++) {
        const ReviewOutcome *outcome = &outcomes->items[i];
        bool was_reviewed = outcome->status == REVIEW_DONE && !outcome->session->requests;
        bool is_empty = outcome->status == REVIEW_EMPTY && !invocation->operands.count;
        if (!is_empty && !(was_reviewed && option_given(invocation, "unreviewed")))
            outcomes->items[kept++] = *outcome;
    }
    outcomes->count = kept;
}

/* "never" is no severity, and nothing reaches it. */
static Severity failing_severity(const Invocation *invocation, const Policy *policy)
{
    Str name = option_given(invocation, "fail-on")
                   ? option_value(invocation, "fail-on")
                   : json_raw_string(policy_setting(policy, "review.fail_on"));
    return name.len ? severity_from(name) : SEVERITY_HIGH;
}

static int exit_status(const ReviewOutcomes *outcomes, Severity failing)
{
    bool found = false, skipped = false;
    for (size_t i = 0; i < outcomes->count; i++) {
        if (outcomes->items[i].status == REVIEW_FAILED)
            return EXIT_TROUBLE;
        found |= failing && outcomes->items[i].severity >= failing;
        skipped |= outcomes->items[i].status == REVIEW_SKIPPED;
    }
    return found ? EXIT_FOUND : skipped ? EXIT_TROUBLE : EXIT_FINE;
}

static int send_and_print(const Invocation *invocation, const Policy *policy, Review *review)
{
    Arena *arena = invocation->arena;
    Error error;
    Progress progress = progress_start("Reviewing", (int64_t)review->requests.count);
    bool ran = review_run(review, show_progress, &progress, &error);
    progress_clear(&progress);
    if (!ran)
        return trouble_saying("not reviewed: %s", error.message);
    ReviewOutcomes outcomes = review_outcomes(arena, review);
    drop_uneventful(invocation, &outcomes);
    Str format = option_value(invocation, "format");
    if (option_given(invocation, "json") || str_is(format, "json"))
        review_print_json(arena, review, &outcomes);
    else if (option_given(invocation, "markdown") || str_is(format, "markdown"))
        review_print_markdown(arena, &outcomes);
    else
        review_print_terminal(arena, &outcomes);
    return exit_status(&outcomes, failing_severity(invocation, policy));
}

static int print_plan(const Invocation *invocation, Review *review)
{
    review_print_plan(review, option_given(invocation, "json") ||
                                  str_is(option_value(invocation, "format"), "json"));
    ReviewOutcomes outcomes = review_outcomes(invocation->arena, review);
    for (size_t i = 0; i < outcomes.count; i++)
        if (outcomes.items[i].status == REVIEW_FAILED)
            return EXIT_TROUBLE;
    return EXIT_FINE;
}

static int run(Invocation *invocation)
{
    Context context = context_open(invocation->arena, STR(""));
    Review review = {.arena = invocation->arena, .home = context.home};
    Error error;
    size_t unreadable = 0;
    if (!review_settings_read(invocation, context.policy, &review.settings, &error))
        return trouble(&error);
    if (option_given(invocation, "show-rubric")) {
        fputs(review.settings.rubric.text.ptr, stdout);
        return EXIT_FINE;
    }
    if (!choose_sessions(invocation, &review, &unreadable, &error) || !review_plan(&review, &error))
        return trouble(&error);
    int status = option_given(invocation, "dry-run")
                     ? print_plan(invocation, &review)
                     : send_and_print(invocation, context.policy, &review);
    review_close(&review);
    return unreadable ? EXIT_TROUBLE : status;
}

const Verb verb_review = {
    .name = "review",
    .group = GROUP_AUDIT,
    .operands = "[SESSION...]",
    .summary = "ask an LLM what went wrong, and check its quotes",
    .description =
        "Verifies each session, sends its redacted records and diffs to the model that you "
        "choose, and checks the quotes in the answer against them. A finding that they do not bear "
        "out is set apart as unsupported. The verdict joins the ledger, so only new records are "
        "sent the next time. With no SESSION or filter it takes this worktree's last.\n"
        "\n"
        "Exits 1 on a supported finding at or above --fail-on, and 2 if anything is not "
        "reviewed.\n\n"
        "With --json, a session has session, machine, status (reviewed, empty, skipped or not "
        "reviewed), the ranges covered and omitted, flags, rubric, requests and usage. If "
        "anything is covered, it also has summary, severity, findings, unsupported, models, "
        "trimmed and erased. A finding adds verdict, number and dismissed to what the model "
        "wrote, and a quote adds verified, problem, file and line.",
    .options =
        (const Option[]){
            {"backend", "anthropic|openai|claude|codex|command",
             "an API, or that program with its own login", 0},
            {"command", "CMD", "a shell command: the prompt on stdin, the answer on stdout", 0},
            {"model", "NAME", "the model", 'm'},
            {"url", "URL", "the API's address, such as http://127.0.0.1:8080", 0},
            {"key-env", "NAME", "the environment variable that holds the API key", 0},
            {"context", "TOKENS", "the model's context size; longer sessions go in parts", 0},
            {"answer-tokens", "TOKENS", "how much of that is kept for the answer", 0},
            {"timeout", "DURATION", "for one request (default 5m)", 0},
            {"jobs", "N", "requests at once (default 4)", 'j'},
            {"budget", "TOKENS", "the most to send, flagged sessions first (default 2000000)", 0},
            {"rubric", "FILE", "add this to the built-in rubric; may be repeated", 0},
            {"show-rubric", NULL, "print the rubric and stop", 0},
            OPTION_ALL,
            OPTION_FROM,
            OPTIONS_FILTER,
            {"unreviewed", NULL, "every session with records that no verdict covers", 0},
            {"again", NULL, "send what already has a verdict too", 0},
            {"dry-run", NULL, "print what would be sent, and its size", 'n'},
            {"fail-on", "low|medium|high|never", "the severity that exits 1 (default high)", 0},
            {"format", "terminal|json|markdown", "how to print the outcome", 0},
            {"markdown", NULL, "print Markdown for a pull request", 0},
            OPTION_JSON,
            {0}},
    .examples =
        (const Example[]){
            {"hooktally review --backend claude", "the last session, with Claude Code's login"},
            {"hooktally review --dry-run | less", "see what would be sent"},
            {"hooktally review --branch fix-login --markdown", "a comment for a pull request"},
            {"hooktally review --from s3://audit/team --since 7d", "a team's week, worst first"},
            {0}},
    .run = run,
};
