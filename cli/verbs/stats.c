#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/terminal/table.h"
#include "cli/terminal/words.h"
#include "cli/views/concerns.h"

/* A rule is noisy once people have overruled it this often, and at least half the time. */
enum { NOISY_FROM = 3 };

typedef struct {
    Str rule;
    int64_t hits, sessions, stopped, approved, dismissed, overruled, last_ms;
    int64_t overrulings; /* by people: one approval can overrule many hits */
    const Summary *last_session;
} Tally;
typedef LIST(Tally) TallyList;

static bool is_noisy(const Tally *tally)
{
    return tally->overrulings >= NOISY_FROM && tally->overruled * 2 >= tally->hits;
}

static void count(Tally *tally, const Concern *concern)
{
    bool approved = str_is(concern->answer, "approved");
    tally->hits++;
    tally->sessions += tally->last_session != concern->session;
    tally->last_session = concern->session;
    tally->stopped += concern_was_stopped(concern);
    tally->approved += approved;
    tally->dismissed += concern->dismissed;
    tally->overruled += approved || concern->dismissed;
    tally->overrulings += (approved && !concern->shares_answer) || concern->dismissed;
    if (concern->traces.time_ms > tally->last_ms)
        tally->last_ms = concern->traces.time_ms;
}

static int noisiest_first(const void *left, const void *right)
{
    const Tally *a = left, *b = right;
    if (is_noisy(a) != is_noisy(b))
        return is_noisy(a) ? -1 : 1;
    if (a->hits != b->hits)
        return a->hits > b->hits ? -1 : 1;
    return str_compare(a->rule, b->rule);
}

static TallyList tally_rules(Arena *arena, const ConcernList *concerns, const Filter *filter)
{
    Map by_rule = map_new(arena);
    for (size_t i = 0; i < concerns->count; i++) {
        const Concern *concern = &concerns->items[i];
        Json rules = concern->finding ? (Json){0} : concern->traces.rules;
        for (JsonCursor at = json_each(rules); json_next(&at);) {
            MapEntry *entry = map_put(&by_rule, json_raw_string(at.value));
            entry->value = entry->value ? entry->value : ARENA_NEW(arena, Tally);
            count(entry->value, concern);
        }
    }
    TallyList tallies = {0};
    for (size_t i = 0; i < by_rule.entries.count; i++) {
        Tally *tally = by_rule.entries.items[i].value;
        tally->rule = by_rule.entries.items[i].key;
        if (filter_takes_rule(filter, tally->rule))
            *LIST_PUSH(arena, &tallies) = *tally;
    }
    if (tallies.count)
        qsort(tallies.items, tallies.count, sizeof(Tally), noisiest_first);
    return tallies;
}

static void print_json(Arena *arena, const Tally *tally, int64_t calls)
{
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    json_put_str(&out, "rule", tally->rule);
    json_put_int(&out, "hits", tally->hits);
    json_put_int(&out, "calls", calls);
    json_put_int(&out, "sessions", tally->sessions);
    json_put_int(&out, "stopped", tally->stopped);
    json_put_int(&out, "approved", tally->approved);
    json_put_int(&out, "dismissed", tally->dismissed);
    json_put_bool(&out, "noisy", is_noisy(tally));
    view_put_time(&out, "last", tally->last_ms);
    view_print_object(&out);
}

static void print_table(Arena *arena, const TallyList *tallies, int64_t calls)
{
    static const Column columns[] = {{"RULE", .least = 20},
                                     {"HITS", .right = true},
                                     {"PER 1,000", .right = true, .spare = 2},
                                     {"SESSIONS", .right = true, .spare = 3},
                                     {"STOPPED", .right = true, .spare = 1},
                                     {"APPROVED", .right = true, .spare = 1},
                                     {"DISMISSED", .right = true, .spare = 1},
                                     {"LAST", .spare = 4},
                                     {0}};
    Table table = table_new(arena, columns, COUNT_OF(columns));
    for (size_t i = 0; i < tallies->count; i++) {
        const Tally *tally = &tallies->items[i];
        table_cell(&table, STYLE_PLAIN, tally->rule);
        table_count(&table, STYLE_PLAIN, tally->hits);
        table_cell(&table, STYLE_PLAIN,
                   calls ? arena_format(arena, "%.1f", 1000 * (double)tally->hits / (double)calls)
                         : STR(""));
        table_count(&table, STYLE_PLAIN, tally->sessions);
        table_count(&table, STYLE_PLAIN, tally->stopped);
        table_count(&table, STYLE_PLAIN, tally->approved);
        table_count(&table, STYLE_PLAIN, tally->dismissed);
        table_cell(&table, STYLE_DIM, words_age(arena, tally->last_ms));
        table_cell(&table, STYLE_FLAG, is_noisy(tally) ? STR("noisy") : STR(""));
    }
    table_print(&table);
    if (is_noisy(&tallies->items[0]))
        puts("\nPeople approved or dismissed most of a noisy rule's hits. Narrow it with an\n"
             "`except` in the policy, and try that first with `hooktally replay`.");
}

static int run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Error error;
    ChosenConcerns chosen;
    if (!concerns_choose(invocation, &invocation->operands, true, &chosen, &error))
        return trouble(&error);
    TallyList tallies = tally_rules(arena, &chosen.concerns, &chosen.filter);
    int64_t calls = 0;
    for (size_t i = 0; i < chosen.selection.sessions.count; i++)
        calls += chosen.selection.sessions.items[i].numbers.calls;
    Str scope =
        arena_format(arena, "%s in %s", words_count(arena, calls, "call").ptr,
                     words_count(arena, (int64_t)chosen.selection.sessions.count, "session").ptr);
    view_begin(invocation, EXIT_FINE);
    if (tallies.count == 0) {
        view_print_empty(invocation, &chosen.selection,
                         arena_format(arena, "No rule matched any of %s.", scope.ptr).ptr);
    } else if (option_given(invocation, "json")) {
        for (size_t i = 0; i < tallies.count; i++)
            print_json(arena, &tallies.items[i], calls);
    } else {
        printf("%s\n\n", styled(arena, STYLE_BOLD, scope));
        print_table(arena, &tallies, calls);
    }
    return view_status(&chosen.selection, EXIT_FINE);
}

const Verb verb_stats = {
    .name = "stats",
    .group = GROUP_READ,
    .operands = "[SESSION...]",
    .summary = "count each rule's hits, and show which rules are noisy",
    .description =
        "Counts how often each rule matched, how often it stopped a call, and how often "
        "a person approved the call or dismissed the flag. A rule is noisy if people "
        "overruled it at least three times and at least half the time.\n\n"
        "With --json, a rule has rule, hits, calls, sessions, stopped, approved, dismissed, "
        "noisy and last.",
    .options = (const Option[]){OPTIONS_FILTER, OPTIONS_RECORD, OPTION_FROM, OPTION_JSON, {0}},
    .examples = (const Example[]){{"hooktally stats --since 30d", "the last month"},
                                  {"hooktally stats --from bundles/", "a whole team"},
                                  {0}},
    .run = run};
