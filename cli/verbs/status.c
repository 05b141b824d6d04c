#include <inttypes.h>
#include <stdio.h>

#include "base/text/text.h"
#include "cli/terminal/table.h"
#include "cli/terminal/words.h"
#include "cli/views/concerns.h"
#include "cli/views/story.h"
#include "cli/views/verification.h"

/* With every section full, the whole fits 24 lines. */
enum { CHANGES_SHOWN = 4, COMMITS_SHOWN = 2, CONCERNS_SHOWN = 3, INDENT = 2 };

typedef struct {
    const Summary *session;
    Story story;
    ConcernList stopped, noted; /* those not dismissed */
    ChainCheck check;
} Status;

static bool read_status(Arena *arena, Status *status, Error *error)
{
    ConcernList concerns = {0};
    if (!story_read(arena, status->session, &status->story, error) ||
        !concerns_read(arena, status->session, &concerns, error))
        return false;
    concerns_sort(&concerns);
    for (size_t i = 0; i < concerns.count; i++) {
        const Concern *concern = &concerns.items[i];
        ConcernList *list = concern_was_stopped(concern) ? &status->stopped : &status->noted;
        if (!concern->dismissed && (list == &status->stopped || concern->answer.len == 0))
            *LIST_PUSH(arena, list) = *concern;
    }
    status->check = verify_session(arena, &status->session->stored);
    return true;
}

static void print_heading(Arena *arena, const Summary *session)
{
    const SummaryNumbers *numbers = &session->numbers;
    Buf line = buf_new(arena);
    buf_format(&line, "%.*s · %s", STR_ARG(select_label(session)), view_origin(arena, session).ptr);
    view_print_line(0, STYLE_BOLD, buf_str(&line));
    if (session->title.len)
        view_print_line(0, STYLE_PLAIN, session->title);
    line.len = 0;
    buf_add(&line, words_count(arena, numbers->calls, "call"));
    if (numbers->agents > 1)
        buf_format(&line, " by %s", words_count(arena, numbers->agents, "agent").ptr);
    buf_format(&line, " in %s, %s %s",
               words_duration(arena, numbers->ended_ms - numbers->started_ms).ptr,
               numbers->closed ? "ended" : "last active", words_age(arena, numbers->ended_ms).ptr);
    view_print_line(0, STYLE_DIM, buf_str(&line));
}

/* Prints a section's title, and returns how many of its rows are to be shown. */
static size_t print_title(const char *title, size_t count, size_t most, Str caveat)
{
    print_styled(STYLE_BOLD, "%s", title);
    if (count == 0 && caveat.len == 0)
        print_styled(STYLE_DIM, "  nothing");
    else if (count > most)
        print_styled(STYLE_DIM, "  %zu of %zu", most, count);
    if (caveat.len)
        print_styled(STYLE_DIM, "  %s", caveat.ptr);
    putchar('\n');
    return count < most ? count : most;
}

static void print_changes(Arena *arena, const Status *status)
{
    static const Column columns[] = {{.least = 16, .most = 66, .keep_end = true}, {.spare = 1}};
    ChangeList changes = story_changes(arena, &status->story);
    Table table = table_new(arena, columns, COUNT_OF(columns));
    table.indent = INDENT;
    int64_t emptied = status->session->numbers.calls_emptied;
    Str caveat = emptied ? arena_format(arena, "not known for %s %s",
                                        words_count(arena, emptied, "call").ptr,
                                        view_missing_body(status->session).ptr)
                         : STR("");
    size_t shown = print_title("Changed", changes.count, CHANGES_SHOWN, caveat);
    for (size_t i = changes.count - shown; i < changes.count; i++) {
        const FileChange *change = &changes.items[i];
        table_cell(&table, STYLE_PLAIN,
                   words_path(arena, change->path, summary_folder(status->session)));
        table_cell(&table, STYLE_DIM,
                   str_is(change->last->access, "delete") ? STR("deleted")
                   : change->times > 1 ? words_count(arena, change->times, "time")
                                       : STR(""));
    }
    table_print(&table);
}

static void print_commits(Arena *arena, const Story *story)
{
    static const Column columns[] = {{0}, {.least = 10}};
    if (story->commits.count == 0)
        return;
    Table table = table_new(arena, columns, COUNT_OF(columns));
    table.indent = INDENT;
    size_t shown = print_title("Committed", story->commits.count, COMMITS_SHOWN, STR(""));
    for (size_t i = story->commits.count - shown; i < story->commits.count; i++) {
        table_cell(&table, STYLE_NAME, str_take(story->commits.items[i].id, 7));
        table_cell(&table, STYLE_PLAIN, story->commits.items[i].title);
    }
    table_print(&table);
}

static Str gist(const Concern *concern)
{
    return concern->finding && concern->reason.len
               ? concern->reason
               : view_relative(concern->session, concern->subject);
}

/* To the first of those alike and their number, so that one retried call leaves room. */
static Map fold_repeats(Arena *arena, const ConcernList *concerns)
{
    Map rows = map_new(arena);
    for (size_t i = 0; i < concerns->count; i++) {
        Concern *concern = &concerns->items[i];
        MapEntry *row =
            map_put(&rows, arena_format(arena, "%d %.*s %.*s %.*s", (int)concern->gravity,
                                        STR_ARG(concern_rule(concern)),
                                        STR_ARG(concern_fate(concern)), STR_ARG(gist(concern))));
        row->value = row->value ? row->value : concern;
        row->number++;
    }
    return rows;
}

static void print_concerns(Arena *arena, const char *title, const ConcernList *concerns)
{
    static const Column columns[] = {
        {0}, {.least = 16, .most = 32}, {.spare = 1}, {.spare = 2, .right = true}, {.least = 20}};
    Table table = table_new(arena, columns, COUNT_OF(columns));
    table.indent = INDENT;
    Map rows = fold_repeats(arena, concerns);
    size_t shown = print_title(title, rows.entries.count, CONCERNS_SHOWN, STR(""));
    for (size_t i = 0; i < shown; i++) {
        const Concern *concern = rows.entries.items[i].value;
        int64_t times = rows.entries.items[i].number;
        table_cell(&table, concern_style(concern), concern_grade(concern));
        table_cell(&table, STYLE_PLAIN, concern_rule(concern));
        table_cell(&table, STYLE_DIM, concern->finding ? STR("reviewer") : concern_fate(concern));
        table_cell(&table, STYLE_DIM,
                   times > 1 ? arena_format(arena, "×%" PRId64, times) : STR(""));
        table_cell(&table, STYLE_PLAIN, gist(concern));
    }
    table_print(&table);
}

static void print_status(const Invocation *invocation, const Status *status)
{
    Arena *arena = invocation->arena;
    bool intact = status->check.state == CHAIN_INTACT;
    print_heading(arena, status->session);
    putchar('\n');
    print_changes(arena, status);
    print_commits(arena, &status->story);
    print_concerns(arena, "Stopped", &status->stopped);
    print_concerns(arena, "Needs a look", &status->noted);
    putchar('\n');
    view_print_line(0, intact ? STYLE_GOOD : STYLE_BAD,
                    arena_format(arena, "Record %.*s%s",
                                 STR_ARG(verify_summary(arena, &status->check)),
                                 intact ? " (anchors not checked)" : ""));
    const char *verb = !intact                                       ? "verify"
                       : status->stopped.count + status->noted.count ? "flags"
                                                                     : "log";
    printf("Next: %s\n",
           styled(arena, STYLE_NAME, view_command(invocation, verb, status->session, STR(""))));
}

static void put_concerns(Buf *out, const char *key, const ConcernList *concerns)
{
    json_open_array(out, key);
    for (size_t i = 0; i < concerns->count; i++)
        concern_put(out, &concerns->items[i]);
    json_close_array(out);
}

static void print_json(Arena *arena, const Status *status)
{
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    view_put_summary(&out, status->session);
    story_put(&out, &status->story);
    put_concerns(&out, "stopped", &status->stopped);
    put_concerns(&out, "needs_a_look", &status->noted);
    verification_put(&out, &status->check, false);
    view_print_object(&out);
}

static int run(Invocation *invocation)
{
    Error error;
    Selection selection;
    if (!select_sessions(invocation, &invocation->operands, UNNAMED_IS_LAST, &selection, &error))
        return trouble(&error);
    Status status = {.session = selection.sessions.items};
    bool is_named = invocation->operands.count || option_given(invocation, "from");
    if (selection.sessions.count == 0 || !(is_named || select_is_here(status.session))) {
        view_print_empty(invocation, &selection,
                         "No session has run here. `hooktally sessions` lists those elsewhere.");
        return view_status(&selection, EXIT_FINE);
    }
    if (!read_status(invocation->arena, &status, &error))
        return trouble(&error);
    int exit_status = status.check.state == CHAIN_INTACT     ? EXIT_FINE
                      : status.check.state == CHAIN_TAMPERED ? EXIT_FOUND
                                                             : EXIT_TROUBLE;
    terminal_on_closed_pipe(exit_status);
    if (option_given(invocation, "json"))
        print_json(invocation->arena, &status);
    else
        print_status(invocation, &status);
    return exit_status;
}

const Verb verb_status = {
    .name = "status",
    .group = GROUP_READ,
    .operands = "[SESSION]",
    .summary = "show this worktree's last session on one screen (the default)",
    .description = "Shows what a session changed, what was stopped, what needs a look, and whether "
                   "its record verifies against its seals. This is what `hooktally` alone runs. It "
                   "exits 1 only if the record was tampered with.",
    .options = (const Option[]){OPTION_FROM, OPTION_JSON, {0}},
    .examples = (const Example[]){{"hooktally", "this worktree's last session"},
                                  {"hooktally status 3f9c", "another one"},
                                  {0}},
    .run = run};
