#include <inttypes.h>
#include <stdio.h>

#include "cli/terminal/table.h"
#include "cli/terminal/words.h"
#include "cli/views/screens.h"

enum { CHANGES_SHOWN = 4, COMMITS_SHOWN = 2, STOPS_SHOWN = 3, LOOKS_SHOWN = 4, INDENT = 2 };

static void print_ending(Arena *arena, const Recap *recap)
{
    const SummaryNumbers *numbers = &recap->session->numbers;
    const Share *spent = &recap->spending.total;
    bool is_live = recap->ending == ENDING_RUNNING || recap->ending == ENDING_WAITING;
    Buf line = buf_new(arena);
    buf_format(&line, "%s%s %s · %s", ending_name(recap->ending), is_live ? ", last active" : "",
               words_age(arena, numbers->ended_ms).ptr,
               words_count(arena, numbers->calls, "call").ptr);
    if (numbers->agents > 1)
        buf_format(&line, " by %s", words_count(arena, numbers->agents, "agent").ptr);
    buf_format(&line, " in %s", words_duration(arena, numbers->ended_ms - numbers->started_ms).ptr);
    if (spent->has_cost)
        buf_format(&line, " · %s", share_cost(arena, spent).ptr);
    if (usage_tokens(&spent->usage))
        buf_format(&line, " · %s tokens", share_tokens(arena, spent).ptr);
    if (recap->commands.tests.seq)
        buf_format(&line, " · tests %s", recap->commands.tests.passed ? "passed" : "failed");
    print_wrapped(0, ending_style(recap->ending), buf_str(&line));
}

static void print_heading(Arena *arena, const Recap *recap)
{
    const Summary *session = recap->session;
    view_print_line(0, STYLE_BOLD,
                    arena_format(arena, "%.*s · %s", STR_ARG(select_label(session)),
                                 view_origin(arena, session).ptr));
    if (session->title.len)
        view_print_line(0, STYLE_PLAIN, session->title);
    print_ending(arena, recap);
    if (recap->last_words.len)
        view_print_line(0, STYLE_DIM, arena_format(arena, "Last words: %s", recap->last_words.ptr));
}

/* Prints a section's title, and returns how many of its rows are to be shown. */
static size_t print_title(Arena *arena, const char *title, size_t count, size_t most, Str note)
{
    Str tally = count > most              ? arena_format(arena, "%zu of %zu", most, count)
                : count == 0 && !note.len ? STR("nothing")
                                          : STR("");
    Str text = arena_format(arena, "%s%s%.*s", tally.ptr, tally.len && note.len ? " · " : "",
                            STR_ARG(note));
    print_styled(STYLE_BOLD, "%s%s", title, text.len ? "  " : "\n");
    if (text.len)
        print_hanging((int)strlen(title) + INDENT, STYLE_DIM, text);
    return count < most ? count : most;
}

static Str changes_note(Arena *arena, const Recap *recap)
{
    const Changed *changed = &recap->changed;
    int64_t emptied = recap->session->numbers.calls_emptied;
    if (emptied)
        return arena_format(arena, "not known for %s %s", words_count(arena, emptied, "call").ptr,
                            view_missing_body(recap->session).ptr);
    if (changed->basis == BASIS_PARTIAL)
        return STR("for some calls, only the paths that they named are known");
    if (changed->basis == BASIS_NAMED)
        return STR("only paths that calls named are known");
    return changed->files.count > 1 ? changed_lines(arena, changed->added, changed->removed)
                                    : STR("");
}

static void print_changes(Arena *arena, const Recap *recap)
{
    static const Column columns[] = {
        {.least = 16, .most = 66, .keep_end = true}, {.spare = 1}, {.spare = 2}};
    const Changed *changed = &recap->changed;
    Table table = table_new(arena, columns, COUNT_OF(columns));
    table.indent = INDENT;
    size_t shown = print_title(arena, "Changed", changed->files.count, CHANGES_SHOWN,
                               changes_note(arena, recap));
    for (size_t i = 0; i < shown; i++) {
        const ChangedFile *file = &changed->files.items[i];
        Str fate = file->fate == FILE_MODIFIED ? STR("") : str_from(file_fate_name(file->fate));
        table_cell(&table, STYLE_PLAIN,
                   words_path(arena, file->path, summary_folder(recap->session)));
        table_cell(&table, file->discarded ? STYLE_BAD : STYLE_DIM,
                   file->discarded
                       ? arena_format(arena, "%s%swork discarded", fate.ptr, fate.len ? ", " : "")
                       : fate);
        table_cell(&table, STYLE_DIM,
                   file->has_lines   ? changed_lines(arena, file->added, file->removed)
                   : file->times > 1 ? words_count(arena, file->times, "time")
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
    size_t shown = print_title(arena, "Committed", story->commits.count, COMMITS_SHOWN, STR(""));
    for (size_t i = story->commits.count - shown; i < story->commits.count; i++) {
        table_cell(&table, STYLE_NAME, str_take(story->commits.items[i].id, 7));
        table_cell(&table, STYLE_PLAIN, story->commits.items[i].title);
    }
    table_print(&table);
}

static void print_stops(Arena *arena, const ConcernList *stopped)
{
    static const Column columns[] = {
        {0}, {.least = 16, .most = 32}, {.spare = 1}, {.spare = 2, .right = true}, {.least = 20}};
    Table table = table_new(arena, columns, COUNT_OF(columns));
    table.indent = INDENT;
    Map rows = concerns_alike(arena, stopped);
    size_t shown = print_title(arena, "Stopped", rows.entries.count, STOPS_SHOWN, STR(""));
    for (size_t i = 0; i < shown; i++) {
        const Concern *concern = rows.entries.items[i].value;
        int64_t times = rows.entries.items[i].number;
        table_cell(&table, concern_style(concern), concern_grade(concern));
        table_cell(&table, STYLE_PLAIN, concern_rule(concern));
        table_cell(&table, STYLE_DIM, concern_fate(concern));
        table_cell(&table, STYLE_DIM,
                   times > 1 ? arena_format(arena, "×%" PRId64, times) : STR(""));
        table_cell(&table, STYLE_PLAIN, concern_gist(concern));
    }
    table_print(&table);
}

static void print_looks(Arena *arena, const LookList *looks)
{
    static const Column columns[] = {{.most = 12}, {.least = 12}};
    Table table = table_new(arena, columns, COUNT_OF(columns));
    table.indent = INDENT;
    size_t shown = print_title(arena, "Needs a look", looks->count, LOOKS_SHOWN, STR(""));
    for (size_t i = 0; i < shown; i++) {
        table_cell(&table, looks->items[i].style, looks->items[i].label);
        table_cell(&table, STYLE_PLAIN, looks->items[i].text);
    }
    table_print(&table);
}

static Str next_step(const Invocation *invocation, const Recap *recap, const LookList *looks)
{
    if (looks->count)
        return looks->items[0].next_step;
    return view_command(invocation, recap->stopped.count ? "flags" : "log", recap->session,
                        STR(""));
}

void screen_of_run(const Invocation *invocation, const RunStatus *run)
{
    Arena *arena = invocation->arena;
    const Recap *recap = &run->recap;
    LookList looks = looks_of(invocation, run);
    print_heading(arena, recap);
    putchar('\n');
    print_changes(arena, recap);
    print_commits(arena, &recap->story);
    print_stops(arena, &recap->stopped);
    print_looks(arena, &looks);
    putchar('\n');
    if (run->check.state == CHAIN_INTACT &&
        json_exists(policy_setting(context_open(arena, STR("")).policy, "audit.anchor")))
        view_print_line(0, STYLE_DIM,
                        arena_format(arena, "Record %s (anchors not checked)",
                                     verify_summary(arena, &run->check).ptr));
    printf("Next: %s\n", styled(arena, STYLE_NAME, next_step(invocation, recap, &looks)));
}
