#include <stdio.h>

#include "base/system/path.h"
#include "cli/terminal/table.h"
#include "cli/terminal/words.h"
#include "cli/views/filter.h"
#include "cli/views/spending.h"
#include "cli/views/view.h"

typedef struct {
    const Filter *filter;
    bool found;
} Search;

static void look_at(void *context, const Record *record, Arena *scratch)
{
    Search *search = context;
    Str match;
    search->found = search->found || filter_takes_record(search->filter, record, scratch, &match);
}

/* Keeps the first `limit` sessions that have a record which the filter takes. */
static bool narrow(SummaryList *sessions, const Filter *filter, int64_t limit, Error *error)
{
    size_t kept = 0;
    for (size_t i = 0; i < sessions->count && (int64_t)kept < limit; i++) {
        Search search = {filter, !filter_is_set(filter)};
        if (!search.found && filter_may_take(filter, &sessions->items[i]) &&
            !view_records(&sessions->items[i].stored, look_at, &search, error))
            return false;
        if (search.found)
            sessions->items[kept++] = sessions->items[i];
    }
    sessions->count = kept;
    return true;
}

static void print_json(Arena *arena, const SummaryList *sessions)
{
    Buf line = buf_new(arena);
    for (size_t i = 0; i < sessions->count; i++, line.len = 0) {
        json_open_object(&line, NULL);
        view_put_summary(&line, &sessions->items[i]);
        view_print_object(&line);
    }
}

static void print_table(Arena *arena, const SummaryList *sessions)
{
    static const Column columns[] = {{.title = "SESSION"},
                                     {.title = "ACTIVE"},
                                     {.title = "MACHINE"},
                                     {"ENDING", .spare = 2},
                                     {"USER", .least = 8, .most = 16, .spare = 5},
                                     {"HOST", .spare = 9},
                                     {"PROJECT", .least = 12, .most = 24, .spare = 3},
                                     {"BRANCH", .least = 10, .most = 24, .spare = 10},
                                     {"CALLS", .right = true, .spare = 8},
                                     {"TOKENS", .right = true, .spare = 11},
                                     {"COST", .right = true, .spare = 6},
                                     {"DENIED", .right = true},
                                     {"HELD", .right = true, .spare = 1},
                                     {"FLAGGED", .right = true, .spare = 4},
                                     {"FOUND", .right = true, .spare = 7},
                                     {"PROMPT", .least = 27, .most = 100, .spare = 1}};
    bool many_users = false, many_hosts = false;
    for (size_t i = 1; i < sessions->count; i++) {
        many_users = many_users || !str_eq(sessions->items[i].user, sessions->items[0].user);
        many_hosts = many_hosts || !str_eq(sessions->items[i].host, sessions->items[0].host);
    }
    Table table = table_new(arena, columns, COUNT_OF(columns));
    for (size_t i = 0; i < sessions->count; i++) {
        const Summary *session = &sessions->items[i];
        const SummaryNumbers *numbers = &session->numbers;
        Str project = summary_project(session);
        Ending ending = summary_ending(session);
        Share spent = spending_of(arena, session->usage).total;
        table_cell(&table, STYLE_NAME, select_label(session));
        table_cell(&table, STYLE_DIM,
                   numbers->ended_ms ? words_age(arena, numbers->ended_ms) : STR(""));
        table_cell(&table, STYLE_BAD,
                   session->stored.archive->unlisted ? STR("unlisted") : STR(""));
        table_cell(&table, ending_style(ending), str_from(ending_name(ending)));
        table_cell(&table, STYLE_PLAIN, many_users ? session->user : STR(""));
        table_cell(&table, STYLE_DIM, many_hosts ? session->host : STR(""));
        table_cell(&table, STYLE_PLAIN, project.len ? path_name(project) : project);
        table_cell(&table, STYLE_DIM, summary_branch(session));
        table_cell(&table, STYLE_PLAIN, words_number(arena, numbers->calls));
        table_cell(&table, STYLE_DIM, share_tokens(arena, &spent));
        table_cell(&table, STYLE_PLAIN, share_cost(arena, &spent));
        table_count(&table, STYLE_BAD, numbers->denied - numbers->denials_unenforced);
        table_count(&table, STYLE_HELD, numbers->held - numbers->holds_unenforced);
        table_count(&table, STYLE_FLAG,
                    numbers->flagged + numbers->denials_unenforced + numbers->holds_unenforced);
        table_count(&table, STYLE_FLAG, numbers->findings);
        table_cell(&table, STYLE_PLAIN, session->title);
    }
    table_print(&table);
}

static int run(Invocation *invocation)
{
    Error error;
    Selection selection;
    Filter filter;
    int64_t limit = INT64_MAX;
    if (!option_number(invocation, "limit", &limit, &error) ||
        !select_sessions(invocation, &invocation->operands, UNNAMED_IS_ALL, &selection, &error) ||
        !filter_read(invocation, &selection, &filter, &error) ||
        !narrow(&selection.sessions, &filter, limit, &error))
        return trouble(&error);
    view_begin(invocation, EXIT_FINE);
    if (selection.sessions.count == 0)
        view_print_empty(invocation, &selection, "No session matches.");
    else if (option_given(invocation, "json"))
        print_json(invocation->arena, &selection.sessions);
    else
        print_table(invocation->arena, &selection.sessions);
    return view_status(&selection, EXIT_FINE);
}

const Verb verb_sessions = {
    .name = "sessions",
    .group = GROUP_READ,
    .operands = "[SESSION...]",
    .summary = "list the recorded sessions, the latest first",
    .description =
        "Lists sessions with how they ended, their calls, tokens and cost, how many calls "
        "were denied, held or flagged, the reviewer's findings, and the first prompt. The "
        "filters on agent, tool, decision, rule and text keep the sessions that have such "
        "a record.\n\n"
        "With --json, a session has session, started, ended, closed, ending, host, model, user,"
        " machine, project, worktree, repository, branch, prompt, usage, usage_by_model and "
        "usage_by_agent. It counts records, calls, agents, denied, held, flagged, findings and "
        "dismissed. denied and held go by the decision, so they include calls that were only "
        "imported or observed. A usage has input_tokens (not cached), output_tokens, "
        "cache_read_tokens, cache_write_tokens, cost_microusd and cost_is_partial.",
    .options = (const Option[]){OPTIONS_FILTER,
                                OPTIONS_RECORD,
                                {"grep", "TEXT", "that hold this text, in any letter case", 0},
                                {"limit", "COUNT", "only the latest COUNT", 'n'},
                                OPTION_FROM,
                                OPTION_JSON,
                                {0}},
    .examples =
        (const Example[]){{"hooktally sessions --project . --since 7d", "this project's last week"},
                          {"hooktally sessions --decision deny", "those with a denial"},
                          {"hooktally sessions --from bundles/", "a team's bundles"},
                          {0}},
    .run = run};
