/* hooktally status: one run, or a night's runs, on one screen. */
#include <stdlib.h>

#include "cli/terminal/words.h"
#include "cli/views/screens.h"
#include "cli/views/unrecorded.h"
#include "cli/views/verification.h"

static int worst_first(const void *left, const void *right)
{
    const RunStatus *a = left, *b = right;
    if ((a->check.state == CHAIN_INTACT) != (b->check.state == CHAIN_INTACT))
        return a->check.state == CHAIN_INTACT ? 1 : -1;
    int order = recap_gravity(&b->recap) - recap_gravity(&a->recap);
    return order ? order : a->recap.session < b->recap.session ? -1 : 1;
}

static void expect_sessions(Arena *arena, const SummaryList *sessions)
{
    StrList ids = {0};
    for (size_t i = 0; i < sessions->count; i++)
        str_list_add(arena, &ids, sessions->items[i].stored.id);
    for (size_t i = 0; i < sessions->count; i++)
        if (sessions->items[i].stored.archive->kind == ARCHIVE_HOME)
            verify_expect_only(sessions->items[i].stored.archive, &ids);
}

/* So that the JSON and the screen agree, the summary itself takes the tokens. */
static bool read_run(const Invocation *invocation, Summary *session, RunStatus *run, Error *error)
{
    Arena *arena = invocation->arena;
    Unrecorded more = {session->usage, STR("")};
    if (view_is_at_home(invocation, session) && session->numbers.turn.hooked)
        more = unrecorded_read(arena, session);
    session->usage = more.usage;
    if (!recap_read(arena, session, &run->recap, error))
        return false;
    if (more.last_words.len)
        run->recap.last_words = arena_copy(arena, more.last_words);
    run->check = verify_session(arena, &session->stored);
    return true;
}

static bool read_runs(const Invocation *invocation, const SummaryList *sessions,
                      RunStatusList *runs, Error *error)
{
    Arena *arena = invocation->arena;
    expect_sessions(arena, sessions);
    for (size_t i = 0; i < sessions->count; i++)
        if ((invocation->operands.count || !sessions->items[i].numbers.is_review) &&
            !read_run(invocation, &sessions->items[i], LIST_PUSH(arena, runs), error))
            return false;
    if (runs->count)
        qsort(runs->items, runs->count, sizeof(RunStatus), worst_first);
    return true;
}

static int exit_status_of(const RunStatusList *runs)
{
    int status = EXIT_FINE;
    for (size_t i = 0; i < runs->count && status != EXIT_FOUND; i++)
        if (runs->items[i].check.state != CHAIN_INTACT)
            status = runs->items[i].check.state == CHAIN_TAMPERED ? EXIT_FOUND : EXIT_TROUBLE;
    return status;
}

static void put_concerns(Buf *out, const char *key, const ConcernList *concerns)
{
    json_open_array(out, key);
    for (size_t i = 0; i < concerns->count; i++)
        concern_put(out, &concerns->items[i]);
    json_close_array(out);
}

static void print_json(Arena *arena, const RunStatusList *runs)
{
    Buf out = buf_new(arena);
    for (size_t i = 0; i < runs->count; i++, out.len = 0) {
        const RunStatus *run = &runs->items[i];
        json_open_object(&out, NULL);
        recap_put(&out, &run->recap);
        put_concerns(&out, "stopped", &run->recap.stopped);
        put_concerns(&out, "needs_a_look", &run->recap.noted);
        verification_put(&out, &run->check, false);
        view_print_object(&out);
    }
}

/* A run that is gone has no row, and silence would say that it never was. */
static Str tell_of_deleted(const Invocation *invocation, const Selection *selection)
{
    Arena *arena = invocation->arena;
    if (invocation->operands.count || option_given(invocation, "from"))
        return STR("");
    int64_t deleted = verification_count_deleted(arena, select_home(invocation),
                                                 selection->since_ms, &selection->sessions);
    return deleted ? arena_format(arena, "%s deleted",
                                  words_count(arena, deleted, "session was|sessions were").ptr)
                   : STR("");
}

static int run(Invocation *invocation)
{
    Error error;
    Selection selection;
    if (!select_sessions(invocation, &invocation->operands, UNNAMED_IS_LAST, &selection, &error))
        return trouble(&error);
    bool many = select_asks_for_many(invocation), is_named = invocation->operands.count > 0;
    SummaryList sessions = selection.sessions;
    if (!many && sessions.count)
        sessions.count =
            is_named || option_given(invocation, "from") || select_is_here(sessions.items);
    RunStatusList runs = {0};
    if (!read_runs(invocation, &sessions, &runs, &error))
        return trouble(&error);
    Str deleted = many ? tell_of_deleted(invocation, &selection) : STR("");
    if (deleted.len && (runs.count == 0 || option_given(invocation, "json")))
        trouble_saying("%s; run `hooktally verify`", deleted.ptr);
    if (runs.count == 0 && deleted.len)
        return EXIT_FOUND;
    if (runs.count == 0) {
        view_print_empty(invocation, &selection,
                         many
                             ? "No session matches."
                             : "No session has run here. `hooktally status --since 1d` shows those "
                               "elsewhere.");
        return view_status(&selection, EXIT_FINE);
    }
    int status = deleted.len ? EXIT_FOUND : exit_status_of(&runs);
    terminal_on_closed_pipe(status);
    if (option_given(invocation, "json"))
        print_json(invocation->arena, &runs);
    else if (many)
        screen_of_runs(invocation, &runs, deleted);
    else
        screen_of_run(invocation, runs.items);
    return many && status == EXIT_FINE ? view_status(&selection, status) : status;
}

const Verb verb_status = {
    .name = "status",
    .group = GROUP_READ,
    .operands = "[SESSION]",
    .summary = "show how this worktree's last run went, or a night's runs (the default)",
    .description =
        "Shows how a run ended, what it cost and changed, what was stopped and what needs "
        "a look. With --since or another filter, it shows one row for each run in any "
        "worktree, the worst first. This is what `hooktally` alone runs. It exits 1 only "
        "if a record was tampered with.\n\n"
        "With --json, a run has what `sessions` gives, and cause, last_words, changed, "
        "changed_basis (observed, partial or named), lines_added, lines_removed, discarded, "
        "commits, tests, failing, tickets, setbacks, stopped, needs_a_look and verification.",
    .options = (const Option[]){OPTIONS_FILTER, OPTION_FROM, OPTION_JSON, {0}},
    .examples = (const Example[]){{"hooktally", "this worktree's last session"},
                                  {"hooktally status --since 12h", "last night's runs"},
                                  {"hooktally status 3f9c", "one of them"},
                                  {0}},
    .run = run};
