#include <stdio.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/context.h"
#include "cli/import_report.h"
#include "cli/progress.h"
#include "cli/verb.h"
#include "cli/words.h"
#include "observer/ingest.h"
#include "policy/past.h"

typedef struct {
    ImportReport report;
    Progress progress;
    int64_t bytes_done;
} Import;

static void watch_record(void *context, const Record *record)
{
    import_report_add(&((Import *)context)->report, record);
}

static void watch_bytes(void *context, int64_t count)
{
    Import *import = context;
    import->bytes_done += count;
    progress_show(&import->progress, import->bytes_done);
}

static bool import_session(Import *import, Home *home, const Policy *policy,
                           const PastSession *session, Error *error)
{
    Arena arena = {0};
    Ingest ingest = {.arena = &arena,
                     .home = home,
                     .session = session->id,
                     .judge = PAST_JUDGE(policy),
                     .watcher = {watch_record, watch_bytes, import},
                     .importing = true};
    for (size_t i = 0; i < session->files.count; i++)
        ingest_add(&ingest, &session->files.items[i]);
    int64_t bytes_before = import->bytes_done;
    bool done = ingest_run(&ingest, error);
    import->bytes_done = bytes_before;
    watch_bytes(import, session->bytes);
    import->report.sessions += ingest.records > 0;
    import->report.by_host[session->files.items[0].host] += ingest.records > 0;
    arena_free(&arena);
    return done;
}

static bool find_history(const Invocation *invocation, History *history, Error *error)
{
    Str host = option_value(invocation, "host");
    history->host = host_from_name(host);
    if (host.len && (history->host == HOST_UNKNOWN || history->host == HOST_CURSOR))
        return fail(error, "--host takes claude, codex, gemini or copilot, not '%s'", host.ptr);
    if (!option_time(invocation, "since", &history->since_ms, error))
        return false;
    StrList paths = invocation->operands;
    if (!paths.count)
        paths = transcript_history_folders(invocation->arena);
    for (size_t i = 0; i < paths.count; i++)
        if (invocation->operands.count || folder_exists(paths.items[i].ptr))
            history_add(history, paths.items[i]);
    history_finish(history);
    if (history->files || history->problems.count || option_given(invocation, "json"))
        return true;
    StrList shown = {0};
    for (size_t i = 0; i < paths.count; i++)
        str_list_add(invocation->arena, &shown,
                     words_path(invocation->arena, paths.items[i], STR("")));
    printf("No transcripts found in %s.\n",
           text_visible(invocation->arena, words_list(invocation->arena, &shown)).ptr);
    return true;
}

/* A failure with the home itself would repeat for every session, so a few in a row end the run. */
static bool import_all(Import *import, Home *home, const Policy *policy, const History *history,
                       Error *error)
{
    enum { MOST_FAILURES_IN_A_ROW = 3 };
    bool all_done = true;
    int failures = 0;
    for (size_t i = 0; i < history->sessions.count && failures < MOST_FAILURES_IN_A_ROW; i++) {
        bool done = import_session(import, home, policy, history->sessions.items[i], error);
        failures = done ? 0 : failures + 1;
        all_done &= done;
        if (!done) {
            progress_clear(&import->progress);
            trouble(error);
        }
    }
    progress_clear(&import->progress);
    return all_done;
}

static int run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    int64_t started_ms = clock_steady_ms();
    History history = history_new(arena);
    Error error;
    if (!find_history(invocation, &history, &error))
        return trouble(&error);
    for (size_t i = 0; i < history.problems.count; i++)
        trouble_saying("%s", history.problems.items[i].ptr);
    Context context = context_open(arena, STR("/"));
    Policy *policy = policy_load(arena, &(PolicyRequest){.no_disk = true, .bulk = true});
    /* Decisions are stored for good, so none is made under a policy that did not load. */
    if (policy_problem(policy).len) {
        policy_release(policy);
        return trouble_saying("nothing was imported: mend the policy first");
    }
    Import import = {.report = import_report_new(arena, option_given(invocation, "json")),
                     .progress = progress_start("Importing", history.bytes)};
    bool done = import_all(&import, context.home, policy, &history, &error);
    policy_release(policy);
    if (!done)
        return trouble_saying("the import is not complete; run it again to go on from there");
    import_report_print(&import.report, &history, clock_steady_ms() - started_ms);
    return history.problems.count ? EXIT_TROUBLE : EXIT_FINE;
}

static const Option options[] = {
    {"host", "claude|codex|gemini|copilot", "only this host's transcripts", 0},
    {"since", "WHEN", "only sessions written to since this age or UTC date, such as 30d", 0},
    OPTION_JSON,
    {0}};

static const Example examples[] = {
    {"hooktally import", "record every host's history, and see what would have been stopped"},
    {"hooktally import --since 7d", "only the last week's sessions"},
    {"hooktally import ~/backup/projects", "the transcripts under a folder"},
    {0}};

const Verb verb_import = {
    .name = "import",
    .group = GROUP_READ,
    .operands = "[PATH...]",
    .summary = "record past sessions, and see what the policy would have stopped",
    .description = "Reads transcripts of Claude Code, Codex CLI, Gemini CLI and Copilot CLI: the "
                   "files and folders given, or else the hosts' own history. Each past call is "
                   "judged by the present policy; nothing is run and no transcript is changed. "
                   "It is safe to repeat or interrupt, since only what is new is added.",
    .options = options,
    .examples = examples,
    .run = run};
