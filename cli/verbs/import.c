#include <pthread.h>
#include <stdio.h>

#include "audit/verify/seal_table.h"
#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/owner.h"
#include "base/system/parallel.h"
#include "base/text/text.h"
#include "cli/import/report.h"
#include "cli/terminal/progress.h"
#include "cli/terminal/words.h"
#include "cli/verb.h"
#include "observer/ingest/ingest.h"
#include "policy/past.h"

/* More than the usual two cores, since each also waits for syncs; few enough to stay small. */
enum { THREADS = 3, MOST_FAILURES_IN_A_ROW = 3 };

/* Neither a policy nor a home may be shared between threads. */
typedef struct {
    Policy *policy;
    Home *home;
} Tools;

typedef struct {
    const History *history;
    const SealTable *seals;
    Tools tools[THREADS];
    bool forks_turn;

    pthread_mutex_t lock; /* over the rest */
    ImportReport report;
    Progress progress;
    int64_t bytes_done;
    int failures_in_a_row; /* trouble with the home would repeat for every session */
    bool failed;
} Import;

/* One session's import, as its watcher sees it. */
typedef struct {
    Import *import;
    int64_t bytes_done;
} Watch;

static void watch_record(void *context, const Record *record)
{
    Import *import = ((Watch *)context)->import;
    pthread_mutex_lock(&import->lock);
    import_report_add(&import->report, record);
    pthread_mutex_unlock(&import->lock);
}

static void watch_bytes(void *context, int64_t count)
{
    Watch *watch = context;
    Import *import = watch->import;
    watch->bytes_done += count;
    pthread_mutex_lock(&import->lock);
    import->bytes_done += count;
    progress_show(&import->progress, import->bytes_done);
    pthread_mutex_unlock(&import->lock);
}

static bool has_given_up(Import *import)
{
    pthread_mutex_lock(&import->lock);
    bool given_up = import->failures_in_a_row >= MOST_FAILURES_IN_A_ROW;
    pthread_mutex_unlock(&import->lock);
    return given_up;
}

/* `error` is NULL if all went well. */
static void note_outcome(Import *import, const Ingest *ingest, Host host, const Error *error)
{
    pthread_mutex_lock(&import->lock);
    import->report.sessions += ingest->records > 0;
    import->report.by_host[host_index(host)] += ingest->records > 0;
    import->report.running += ingest->waiting;
    import->failures_in_a_row = error ? import->failures_in_a_row + 1 : 0;
    if (error) {
        import->failed = true;
        progress_clear(&import->progress);
        trouble(error);
    }
    pthread_mutex_unlock(&import->lock);
}

static void import_session(void *context, size_t index, Worker worker)
{
    Import *import = context;
    const PastSession *session = import->history->sessions.items[index];
    if (session->may_be_fork != import->forks_turn || has_given_up(import))
        return;
    const Tools *tools = &import->tools[worker.number];
    Arena arena = {0};
    Watch watch = {.import = import};
    Ingest ingest = {.arena = &arena,
                     .home = tools->home,
                     .session = session->id,
                     .judge = PAST_JUDGE(tools->policy),
                     .watcher = {watch_record, watch_bytes, &watch},
                     .importing = true,
                     .sealed = seals_reach(
                         seal_table_find(import->seals, session_id_clean(&arena, session->id)))};
    for (size_t i = 0; i < session->files.count; i++)
        ingest_add(&ingest, &session->files.items[i]);
    Error error;
    bool done = ingest_run(&ingest, &error);
    watch_bytes(&watch, session->bytes - watch.bytes_done);
    note_outcome(import, &ingest, session->files.items[0].host, done ? NULL : &error);
    arena_free(&arena);
}

static bool find_history(const Invocation *invocation, History *history, Error *error)
{
    history->host = host_from_name(option_value(invocation, "host"));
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
    bool narrowed = option_given(invocation, "host") || option_given(invocation, "since");
    printf("No %stranscripts found in %s.\n", narrowed ? "such " : "",
           text_visible(invocation->arena, words_list(invocation->arena, &shown)).ptr);
    return true;
}

static int import_all(const Invocation *invocation, Import *import, int64_t started_ms)
{
    Arena *arena = invocation->arena;
    const History *history = import->history;
    import->seals = seal_table_load(arena, archive_of_home(arena, import->tools[0].home->path));
    import->report = import_report_new(arena, option_given(invocation, "json"));
    import->progress = progress_start("Importing", history->bytes);
    parallel_for(arena, history->sessions.count, THREADS, import_session, import);
    import->forks_turn = true;
    parallel_for(arena, history->sessions.count, 1, import_session, import);
    progress_clear(&import->progress);
    if (import->failed)
        return trouble_saying("the import is not complete; run it again to go on from there");
    import_report_print(&import->report, history, clock_steady_ms() - started_ms);
    return history->problems.count ? EXIT_TROUBLE : EXIT_FINE;
}

static Tools tools_open(Arena *arena)
{
    Policy *policy = policy_load(arena, &(PolicyRequest){.no_disk = true, .bulk = true});
    Tools tools = {policy, home_new(arena, policy_state_folder(policy))};
    owner_hand_back_at_exit(tools.home->path);
    tools.home->redaction = policy_setting(policy, "redact.patterns");
    tools.home->managed_redaction = policy_managed_redaction(policy);
    return tools;
}

static int run(Invocation *invocation)
{
    int64_t started_ms = clock_steady_ms();
    History history = history_new(invocation->arena);
    Error error;
    if (!find_history(invocation, &history, &error))
        return trouble(&error);
    for (size_t i = 0; i < history.problems.count; i++)
        trouble_saying("%s", history.problems.items[i].ptr);
    Import import = {.history = &history, .lock = PTHREAD_MUTEX_INITIALIZER};
    Arena memory[THREADS] = {0};
    for (size_t i = 0; i < THREADS; i++)
        import.tools[i] = tools_open(&memory[i]);
    /* Decisions are stored for good, so none is made under a policy that did not load. */
    Str problem = policy_problem(import.tools[0].policy);
    int status = problem.len ? trouble_saying("%.*s; nothing was imported", STR_ARG(problem))
                             : import_all(invocation, &import, started_ms);
    for (size_t i = 0; i < THREADS; i++) {
        policy_release(import.tools[i].policy);
        arena_free(&memory[i]);
    }
    return status;
}

static const Option options[] = {
    {"host", host_choices_to_import, "only this host's transcripts", 0},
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
    .description =
        "Reads the transcripts of each host that --host lists: the "
        "files and folders given, or else the hosts' own history. Each past call is "
        "judged by the present policy; nothing is run and no transcript is changed. "
        "It is safe to repeat or interrupt, since only what is new is added.\n\n"
        "With --json it prints each record whose decision is not pass, and then a line whose "
        "kind is summary.",
    .options = options,
    .examples = examples,
    .run = run};
