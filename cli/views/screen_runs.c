#include <stdio.h>

#include "base/system/path.h"
#include "cli/terminal/table.h"
#include "cli/terminal/words.h"
#include "cli/views/screens.h"

enum { LOOKS_SHOWN = 3, INDENT = 2 }; /* for each run */

typedef struct {
    Arena *arena;
    const RunStatusList *runs;
    bool many_projects;
    Str deleted;
} Screen;

/* Its branch, with the project where that tells the runs apart. */
static Str place_of(const Screen *screen, const Summary *session)
{
    Str project = summary_project(session), branch = summary_branch(session);
    if (branch.len == 0)
        return summary_folder(session).len ? path_name(summary_folder(session)) : STR("");
    if (!screen->many_projects || project.len == 0)
        return branch;
    return arena_format(screen->arena, "%.*s on %.*s", STR_ARG(path_name(project)),
                        STR_ARG(branch));
}

static void print_heading(const Screen *screen)
{
    Arena *arena = screen->arena;
    Str project = summary_project(screen->runs->items[0].recap.session);
    Share spent = {0};
    for (size_t i = 0; i < screen->runs->count; i++) {
        const Recap *recap = &screen->runs->items[i].recap;
        share_add(&spent, &recap->spending.total);
        spent.has_unpriced |= recap->spending.models.count == 0 && recap->session->numbers.calls;
    }
    Buf line = buf_new(arena);
    buf_add(&line, words_count(arena, (int64_t)screen->runs->count, "run"));
    if (!screen->many_projects && project.len)
        buf_format(&line, " in %.*s", STR_ARG(path_name(project)));
    if (spent.has_cost)
        buf_format(&line, " · %s", share_cost(arena, &spent).ptr);
    if (usage_tokens(&spent.usage))
        buf_format(&line, " · %s tokens", share_tokens(arena, &spent).ptr);
    view_print_line(0, STYLE_BOLD, buf_str(&line));
}

static Str cost_of(Arena *arena, const Share *spent)
{
    if (spent->has_cost || usage_tokens(&spent->usage) == 0)
        return share_cost(arena, spent);
    return arena_format(arena, "%s tokens", share_tokens(arena, spent).ptr);
}

static Str lines_of(Arena *arena, const Recap *recap)
{
    const Changed *changed = &recap->changed;
    if (changed->basis == BASIS_NAMED)
        return STR("?");
    Str lines =
        changed->files.count ? changed_lines(arena, changed->added, changed->removed) : STR("");
    return changed->basis == BASIS_PARTIAL ? arena_format(arena, "%s?", lines.ptr) : lines;
}

static void print_rows(const Screen *screen)
{
    static const Column columns[] = {{.title = "SESSION"},
                                     {"WHERE", .least = 10, .most = 32, .spare = 1},
                                     {.title = "ENDING"},
                                     {"ACTIVE", .spare = 9},
                                     {"COST", .right = true, .spare = 4},
                                     {"LINES", .right = true, .spare = 5},
                                     {"TESTS", .spare = 6},
                                     {"COMMITS", .right = true, .spare = 8},
                                     {"DISCARDED", .right = true, .spare = 2},
                                     {"TICKETS", .right = true, .spare = 3},
                                     {"DENIED", .right = true, .spare = 10},
                                     {"LAST WORDS", .least = 14, .most = 100, .spare = 7}};
    Arena *arena = screen->arena;
    Table table = table_new(arena, columns, COUNT_OF(columns));
    for (size_t i = 0; i < screen->runs->count; i++) {
        const Recap *recap = &screen->runs->items[i].recap;
        const SummaryNumbers *numbers = &recap->session->numbers;
        const TestRun *tests = &recap->commands.tests;
        table_cell(&table, STYLE_NAME, select_label(recap->session));
        table_cell(&table, STYLE_PLAIN, place_of(screen, recap->session));
        table_cell(&table, ending_style(recap->ending), str_from(ending_name(recap->ending)));
        table_cell(&table, STYLE_DIM, words_age(arena, numbers->ended_ms));
        table_cell(&table, STYLE_PLAIN, cost_of(arena, &recap->spending.total));
        table_cell(&table, STYLE_PLAIN, lines_of(arena, recap));
        table_cell(&table, tests->passed ? STYLE_GOOD : STYLE_BAD,
                   str_from(!tests->seq     ? ""
                            : tests->passed ? "passed"
                                            : "failed"));
        table_count(&table, STYLE_PLAIN, (int64_t)recap->story.commits.count);
        table_count(&table, STYLE_BAD, recap->changed.discarded);
        table_count(&table, STYLE_HELD, recap->tickets);
        table_count(&table, STYLE_BAD, numbers->denied - numbers->denials_unenforced);
        table_cell(&table, STYLE_DIM, recap->last_words);
    }
    table_print(&table);
}

/* Tickets are all shown, since each waits for an answer of its own. */
static void add_looks(const Screen *screen, Table *table, const Recap *recap, const LookList *looks)
{
    size_t most = LOOKS_SHOWN + (size_t)recap->tickets;
    size_t shown = looks->count <= most + 1 ? looks->count : most;
    Str place = place_of(screen, recap->session);
    for (size_t i = 0; i < shown; i++) {
        table_cell(table, STYLE_PLAIN,
                   i           ? STR("")
                   : place.len ? place
                               : select_label(recap->session));
        table_cell(table, looks->items[i].style, looks->items[i].label);
        table_cell(table, STYLE_PLAIN, looks->items[i].text);
    }
    if (shown == looks->count)
        return;
    table_cell(table, STYLE_PLAIN, STR(""));
    table_cell(table, STYLE_PLAIN, STR(""));
    table_cell(table, STYLE_DIM, arena_format(screen->arena, "and %zu more", looks->count - shown));
}

static void print_looks(const Invocation *invocation, const Screen *screen)
{
    static const Column columns[] = {
        {.least = 10, .most = 32, .spare = 1}, {.most = 12}, {.least = 12}};
    Arena *arena = screen->arena;
    Table table = table_new(arena, columns, COUNT_OF(columns));
    table.indent = INDENT;
    Str first_step = {0};
    bool has_tickets = false;
    if (screen->deleted.len) {
        table_cell(&table, STYLE_PLAIN, STR(""));
        table_cell(&table, STYLE_BAD, STR("tampered"));
        table_cell(&table, STYLE_PLAIN, screen->deleted);
        first_step = STR("hooktally verify");
    }
    for (size_t i = 0; i < screen->runs->count; i++) {
        const RunStatus *run = &screen->runs->items[i];
        LookList looks = looks_of(invocation, run);
        add_looks(screen, &table, &run->recap, &looks);
        if (looks.count && !first_step.len)
            first_step = looks.items[0].next_step;
        has_tickets |= run->recap.tickets && view_is_at_home(invocation, run->recap.session);
    }
    print_styled(STYLE_BOLD, "Needs a look");
    print_styled(STYLE_DIM, "%s\n", first_step.len ? "" : "  nothing");
    table_print(&table);
    if (first_step.len)
        printf("\nNext: %s\n", styled(arena, STYLE_NAME, first_step));
    if (has_tickets)
        printf("      %s\n", styled(arena, STYLE_NAME, STR("hooktally queue")));
}

void screen_of_runs(const Invocation *invocation, const RunStatusList *runs, Str deleted)
{
    Screen screen = {invocation->arena, runs, false, deleted};
    bool has_unknown_lines = false;
    for (size_t i = 0; i < runs->count; i++) {
        const Recap *recap = &runs->items[i].recap;
        screen.many_projects |=
            !str_eq(summary_project(recap->session), summary_project(runs->items[0].recap.session));
        has_unknown_lines |= str_ends(lines_of(screen.arena, recap), STR("?"));
    }
    print_heading(&screen);
    putchar('\n');
    print_rows(&screen);
    if (has_unknown_lines)
        view_print_line(0, STYLE_DIM, STR("?: only paths that calls named are known"));
    putchar('\n');
    print_looks(invocation, &screen);
}
