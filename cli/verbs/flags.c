#include <inttypes.h>
#include <stdio.h>

#include "base/text/text.h"
#include "cli/terminal/columns.h"
#include "cli/terminal/table.h"
#include "cli/terminal/words.h"
#include "cli/views/concerns.h"

enum { ROWS_SHOWN = 5, INDENT = 2, REASON_LINES = 3 };

/* The concerns of one rule at one gravity. */
typedef struct {
    const Concern *latest;
    const Concern *queued; /* the latest whose ticket is waiting, if any */
    int64_t count;
    Map rows;     /* by fate and subject, to the latest such concern and how many there are */
    Map sessions; /* by id */
} Group;

static Map group_concerns(Arena *arena, const ConcernList *concerns)
{
    Map groups = map_new(arena);
    for (size_t i = 0; i < concerns->count; i++) {
        Concern *concern = &concerns->items[i];
        MapEntry *entry = map_put(&groups, arena_format(arena, "%d %.*s", (int)concern->gravity,
                                                        STR_ARG(concern_rule(concern))));
        if (!entry->value) {
            Group *made = ARENA_NEW(arena, Group);
            *made = (Group){concern, NULL, 0, map_new(arena), map_new(arena)};
            entry->value = made;
        }
        Group *group = entry->value;
        group->count++;
        if (!group->queued && concern_is_waiting(concern))
            group->queued = concern;
        map_put(&group->sessions, concern->session->stored.id);
        Buf key = buf_new(arena);
        buf_add(&key, concern_fate(concern));
        buf_add(&key, concern->subject);
        buf_add(&key, concern->finding ? concern->reason : STR(""));
        MapEntry *row = map_put(&group->rows, buf_str(&key));
        row->value = row->value ? row->value : concern;
        row->number++;
    }
    return groups;
}

static void print_title(Arena *arena, const Group *group)
{
    const Concern *concern = group->latest;
    Str grade = text_line(arena, concern_grade(concern), 10);
    size_t room = terminal_width() - columns_of(grade) - 2;
    Str rule = columns_fit(arena, text_visible(arena, concern_rule(concern)), room);
    Buf tally = buf_new(arena);
    if (concern->finding)
        buf_add(&tally, STR("  from the reviewer"));
    if (group->count > 1)
        buf_format(&tally, "  %s", words_count(arena, group->count, "time").ptr);
    if (group->sessions.entries.count > 1)
        buf_format(&tally, " in %s",
                   words_count(arena, (int64_t)group->sessions.entries.count, "session").ptr);
    printf("%s  %s%s\n", styled(arena, concern_style(concern), grade),
           styled(arena, STYLE_BOLD, rule),
           styled(arena, STYLE_DIM, columns_fit(arena, buf_str(&tally), room - columns_of(rule))));
}

static void print_reason(Arena *arena, Str text)
{
    Str rest = text_line(arena, text, text.len);
    for (int lines = 1; rest.len && lines < REASON_LINES; lines++)
        view_print_line(INDENT, STYLE_PLAIN, columns_next_line(&rest, terminal_width() - INDENT));
    if (rest.len)
        view_print_line(INDENT, STYLE_PLAIN, rest);
}

static void print_rows(Arena *arena, const MapEntry *rows, size_t count)
{
    static const Column columns[] = {
        {.spare = 3}, {.spare = 1}, {.right = true}, {.spare = 2}, {.spare = 4, .right = true},
        {.least = 24}};
    Table table = table_new(arena, columns, COUNT_OF(columns));
    table.indent = INDENT;
    for (size_t i = 0; i < count; i++) {
        const Concern *concern = rows[i].value;
        Str subject = view_relative(concern->session, concern->subject);
        Str tool = concern->traces.tool;
        if (kind_is(concern->kind, KIND_CALL) && !str_is(tool, "Bash"))
            subject = arena_format(arena, "%.*s %.*s", STR_ARG(tool), STR_ARG(subject));
        table_cell(&table, STYLE_DIM, words_age(arena, concern->traces.time_ms));
        table_cell(&table, STYLE_DIM, select_label(concern->session));
        table_cell(&table, STYLE_DIM, concern_number(arena, concern));
        table_cell(&table, STYLE_DIM, concern_fate(concern));
        table_cell(&table, STYLE_DIM,
                   rows[i].number > 1 ? arena_format(arena, "×%" PRId64, rows[i].number) : STR(""));
        table_cell(&table, STYLE_PLAIN, subject);
    }
    table_print(&table);
}

static void print_group(const Invocation *invocation, const Group *group, bool every_row)
{
    Arena *arena = invocation->arena;
    const MapEntry *rows = group->rows.entries.items;
    size_t count = group->rows.entries.count;
    size_t shown = every_row || count <= ROWS_SHOWN + 1 ? count : ROWS_SHOWN;
    /* A rule has one reason, but each of the reviewer's findings has its own. */
    size_t step = group->latest->finding ? 1 : shown;
    print_title(arena, group);
    for (size_t i = 0; i < shown; i += step) {
        print_reason(arena, ((const Concern *)rows[i].value)->reason);
        print_rows(arena, rows + i, step);
    }
    if (shown < count)
        view_print_line(INDENT, STYLE_DIM,
                        arena_format(arena, "and %zu more, which --rule %s lists", count - shown,
                                     text_shell_quote(arena, concern_rule(group->latest)).ptr));
    Str next = concern_next_step(invocation, group->queued ? group->queued : group->latest);
    printf("%*s%s\n\n", INDENT, "", styled(arena, STYLE_NAME, next));
}

static void print_groups(const Invocation *invocation, const ConcernList *concerns, bool every_row)
{
    Arena *arena = invocation->arena;
    Map groups = group_concerns(arena, concerns);
    for (size_t i = 0; i < groups.entries.count; i++)
        print_group(invocation, groups.entries.items[i].value, every_row);
    /* A bundle is signed, so nothing in it can be dismissed. */
    const char *hint =
        option_given(invocation, "from") ? "" : " To clear one: hooktally dismiss SESSION RECORD";
    view_print_line(0, STYLE_DIM,
                    arena_format(arena, "%s in all.%s",
                                 words_number(arena, (int64_t)concerns->count).ptr, hint));
}

static int run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Error error;
    ChosenConcerns chosen;
    if (!concerns_choose(invocation, &invocation->operands, option_given(invocation, "dismissed"),
                         &chosen, &error))
        return trouble(&error);
    concerns_sort(&chosen.concerns);
    int status = EXIT_FINE;
    for (size_t i = 0; i < chosen.concerns.count; i++)
        status = chosen.concerns.items[i].dismissed ? status : EXIT_FOUND;
    view_begin(invocation, status);
    Buf line = buf_new(arena);
    for (size_t i = 0; option_given(invocation, "json") && i < chosen.concerns.count;
         i++, line.len = 0) {
        concern_put(&line, &chosen.concerns.items[i]);
        print_json_line(buf_str(&line));
    }
    if (chosen.concerns.count == 0)
        view_print_empty(invocation, &chosen.selection, "Nothing needs a look.");
    else if (!option_given(invocation, "json"))
        print_groups(invocation, &chosen.concerns,
                     chosen.selection.sessions.count == 1 || chosen.filter.rules.count);
    return view_status(&chosen.selection, status);
}

const Verb verb_flags = {
    .name = "flags",
    .group = GROUP_READ,
    .operands = "[SESSION...]",
    .summary = "show what was denied, held, flagged or found, the worst first",
    .description =
        "Groups by rule every call that was denied, held or flagged, every flag raised "
        "afterwards and the reviewer's findings, and gives the command to run next. "
        "With no SESSION it reads them all. It exits 1 if it lists anything that has "
        "not been dismissed.\n\n"
        "With --json, an item has session, seq, finding, about, ts, kind, agent, tool, call, "
        "decision or severity, outcome, rules, subject, reason, ticket, answer, dismissed, "
        "dismissed_by and dismissed_because.",
    .options = (const Option[]){OPTIONS_FILTER,
                                OPTIONS_RECORD,
                                {"dismissed", NULL, "include those that were dismissed", 0},
                                OPTION_FROM,
                                OPTION_JSON,
                                {0}},
    .examples =
        (const Example[]){{"hooktally flags --since 1d", "the last day, in every project"},
                          {"hooktally flags last", "this worktree's latest session"},
                          {"hooktally flags --decision deny --json", "denials, for a script"},
                          {0}},
    .run = run};
