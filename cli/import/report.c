#include "cli/import/report.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/json/json_write.h"
#include "base/system/path.h"
#include "base/text/text.h"
#include "cli/terminal/table.h"
#include "cli/terminal/words.h"
#include "cli/views/select.h"
#include "cli/views/view.h"
#include "hosts/examination.h"
#include "ledger/excerpt.h"
#include "policy/ruling.h"

enum { RULES_SHOWN = 12, EXAMPLE_LENGTH = 100, INDENT = 2 };

static const struct {
    const char *key, *words;
} skip_reasons[SKIP_REASONS] = {
    [SKIP_COMPRESSED] = {"compressed", "compressed (unpack them to import them)"},
    [SKIP_UNKNOWN_FORMAT] = {"unknown_format", "in no host's transcript format"},
    [SKIP_NO_CONVERSATION] = {"no_conversation", "with no conversation"},
    [SKIP_NOT_JSON] = {"not_json", "not named .jsonl or .json"},
    [SKIP_TOO_DEEP] = {"too_deep", "nested too deep"},
    [SKIP_NOT_ASKED_FOR] = {"not_asked_for", "left out by --host or --since"}};

/* The records of one rule at one decision, and the latest of them. */
typedef struct {
    Decision decision;
    Str rule, session, example;
    int64_t count, latest_ms;
} RuleTally;

ImportReport import_report_new(Arena *arena, bool json)
{
    return (ImportReport){
        .arena = arena, .json = json, .rules = map_new(arena), .seen_agents = map_new(arena)};
}

static Str subject_of(Arena *arena, const Record *record)
{
    Json body = record_body(record);
    Str subject = json_string(arena, json_at(body, "findings.0.subject"));
    if (!subject.len)
        subject = excerpt_summary(arena, record);
    return record_is(record, KIND_CALL) && !str_is(record->tool, "Bash")
               ? arena_format(
                     arena, "%.*s %.*s", STR_ARG(record->tool),
                     STR_ARG(words_path(arena, subject, json_get_string(arena, body, "cwd"))))
               : subject;
}

static void print_concern(Arena *arena, const Record *record)
{
    Buf line = buf_new(arena);
    json_open_object(&line, NULL);
    json_put_str(&line, "kind", record->kind);
    json_put_str(&line, "session", record->session);
    json_put_int(&line, "seq", record->seq);
    json_put_str(&line, "ts", record->ts);
    json_put_some(&line, "tool", record->tool);
    json_put_some(&line, "call", record->call);
    json_put_str(&line, "decision", record->decision);
    json_put_raw(&line, "rules", record->rules);
    json_put_some(&line, "subject", subject_of(arena, record));
    json_close_object(&line);
    print_json_line(buf_str(&line));
}

static void tally_rule(ImportReport *report, const Record *record, Decision decision)
{
    Arena scratch = {0};
    Str rule = json_string(&scratch, json_at(record->rules, "0"));
    MapEntry *slot =
        map_put(&report->rules, arena_format(&scratch, "%d %.*s", (int)decision, STR_ARG(rule)));
    if (!slot->value)
        slot->value = ARENA_NEW(report->arena, RuleTally);
    RuleTally *tally = slot->value;
    if (tally->count++ == 0 || record_time_ms(record) > tally->latest_ms) {
        Str example = text_line(&scratch, subject_of(&scratch, record), EXAMPLE_LENGTH);
        *tally = (RuleTally){.decision = decision,
                             .rule = arena_copy(report->arena, rule),
                             .session = arena_copy(report->arena, select_short_id(record->session)),
                             .example = arena_copy(report->arena, example),
                             .count = tally->count,
                             .latest_ms = record_time_ms(record)};
    }
    if (report->json)
        print_concern(&scratch, record);
    arena_free(&scratch);
}

static void count_agent(ImportReport *report, const Record *record)
{
    char key[512];
    if (str_in(record->agent, "main unknown"))
        return;
    snprintf(key, sizeof key, "%.*s %.*s", STR_ARG(record->session), STR_ARG(record->agent));
    map_put(&report->seen_agents, str_from(key));
    report->agents = (int64_t)report->seen_agents.entries.count;
}

static bool is_from_windows(const Record *call)
{
    return str_is(call->tool, "PowerShell") ||
           path_is_windows(json_raw_string(json_get(record_body(call), "cwd")));
}

void import_report_add(ImportReport *report, const Record *record)
{
    bool call = record_is(record, KIND_CALL);
    report->records++;
    report->calls += call;
    report->results += record_is(record, KIND_RESULT);
    report->prompts += record_is(record, KIND_PROMPT) && str_is(record->agent, "main");
    report->forks += record_is(record, KIND_FORK);
    report->flags += record_is(record, KIND_FLAG);
    report->corrupt += str_is(record->event, "corrupt");
    report->unknown += str_is(record->event, "unknown");
    report->windows = report->windows || (call && is_from_windows(record));
    count_agent(report, record);
    Decision decision = DECISION_PASS;
    if (!decision_from_name(record->decision, &decision) || decision == DECISION_PASS)
        return;
    report->denied += call && decision == DECISION_DENY;
    report->held += call && decision == DECISION_HOLD;
    report->flagged += call && decision == DECISION_FLAG;
    tally_rule(report, record, decision);
}

static void print_totals_json(const ImportReport *report, const History *history)
{
    const struct {
        const char *key;
        int64_t number;
    } totals[] = {
        {"files", history->files},    {"bytes", history->bytes},    {"sessions", report->sessions},
        {"records", report->records}, {"prompts", report->prompts}, {"calls", report->calls},
        {"results", report->results}, {"agents", report->agents},   {"forks", report->forks},
        {"corrupt", report->corrupt}, {"unknown", report->unknown}, {"denied", report->denied},
        {"held", report->held},       {"flagged", report->flagged}, {"flags", report->flags},
        {"running", report->running}};
    Buf line = buf_new(report->arena);
    json_open_object(&line, NULL);
    json_put_text(&line, "kind", "summary");
    for (size_t i = 0; i < COUNT_OF(totals); i++)
        json_put_int(&line, totals[i].key, totals[i].number);
    json_open_object(&line, "passed_over");
    for (size_t i = 0; i < SKIP_REASONS; i++)
        if (history->skipped[i].count)
            json_put_int(&line, skip_reasons[i].key, history->skipped[i].count);
    json_close_object(&line);
    json_close_object(&line);
    print_json_line(buf_str(&line));
}

static void add_some(Arena *arena, StrList *parts, int64_t count, const char *noun)
{
    if (count)
        str_list_add(arena, parts, words_count(arena, count, noun));
}

static void print_totals(const ImportReport *report, const History *history, int64_t took_ms)
{
    Arena *arena = report->arena;
    StrList hosts = {0}, parts = {0};
    for (size_t i = 0; all_hosts[i]; i++)
        if (report->by_host[i])
            str_list_add(arena, &hosts, str_from(all_hosts[i]->title));
    print_styled(STYLE_BOLD, "Imported %s", words_count(arena, report->sessions, "session").ptr);
    printf(" of %s in %s.\n", words_list(arena, &hosts).ptr, words_duration(arena, took_ms).ptr);
    add_some(arena, &parts, report->prompts, "prompt");
    add_some(arena, &parts, report->calls, "tool call");
    add_some(arena, &parts, report->agents, "sub-agent");
    add_some(arena, &parts, report->forks, "fork");
    add_some(arena, &parts, parts.count ? 0 : report->records, "record");
    printf("%s, from %s (%s).\n", words_list(arena, &parts).ptr,
           words_count(arena, history->files, "transcript").ptr,
           words_size(arena, history->bytes).ptr);
    if (report->windows)
        puts("Windows sessions are judged only in part: the rules on git and other programs "
             "apply, but paths on a drive are not judged.");
    if (report->unknown)
        printf("Kept as found: %s of a kind that this version does not know.\n",
               words_count(arena, report->unknown, "entry|entries").ptr);
    if (report->corrupt)
        printf("%s could not be read, and %s recorded as corrupt.\n",
               words_count(arena, report->corrupt, "line").ptr,
               report->corrupt == 1 ? "is" : "are");
}

static int compare_tallies(const void *left, const void *right)
{
    const RuleTally *a = ((const MapEntry *)left)->value, *b = ((const MapEntry *)right)->value;
    if (a->decision != b->decision)
        return a->decision > b->decision ? -1 : 1;
    return a->count != b->count ? (a->count > b->count ? -1 : 1) : str_compare(a->rule, b->rule);
}

static void print_rules(ImportReport *report)
{
    static const Column columns[] = {{.title = "WOULD BE"},
                                     {.title = "RULE"},
                                     {.title = "TIMES", .right = true},
                                     {.title = "LATEST", .spare = 2},
                                     {.title = "SESSION", .spare = 1},
                                     {.title = "FOR EXAMPLE", .least = 24}};
    MapEntry *tallies = report->rules.entries.items;
    size_t count = report->rules.entries.count;
    qsort(tallies, count, sizeof *tallies, compare_tallies);
    Table table = table_new(report->arena, columns, COUNT_OF(columns));
    table.indent = INDENT;
    for (size_t i = 0; i < count && i < RULES_SHOWN; i++) {
        const RuleTally *tally = tallies[i].value;
        Str decision = decision_name(tally->decision);
        table_cell(&table, style_of_decision(decision), view_decision(decision, STR("")));
        table_cell(&table, STYLE_BOLD, tally->rule);
        table_count(&table, STYLE_PLAIN, tally->count);
        table_cell(&table, STYLE_DIM, words_age(report->arena, tally->latest_ms));
        table_cell(&table, STYLE_DIM, tally->session);
        table_cell(&table, STYLE_PLAIN, tally->example);
    }
    putchar('\n');
    table_print(&table);
    if (count > RULES_SHOWN)
        print_styled(STYLE_DIM, "%*sand %zu more\n", INDENT, "", count - RULES_SHOWN);
}

static void print_verdict(ImportReport *report)
{
    Arena *arena = report->arena;
    int64_t stopped = report->denied + report->held, flags = report->flagged + report->flags;
    if (!report->calls && !flags)
        return;
    printf("\nThe policy would have stopped %s of %s",
           styled(arena, stopped ? STYLE_BAD : STYLE_GOOD,
                  stopped ? words_number(arena, stopped) : STR("none")),
           words_count(arena, report->calls, "call").ptr);
    if (stopped)
        printf(" (%s denied, %s held for you)", words_number(arena, report->denied).ptr,
               words_number(arena, report->held).ptr);
    if (flags)
        printf(", and raises %s", words_count(arena, flags, "flag").ptr);
    puts(".");
    if (report->rules.entries.count)
        print_rules(report);
}

static void print_skipped(Arena *arena, const History *history)
{
    for (size_t i = 0; i < SKIP_REASONS; i++) {
        const Skipped *skipped = &history->skipped[i];
        if (skipped->count)
            printf("Passed over %s, %s%s %s\n", words_count(arena, skipped->count, "file").ptr,
                   skip_reasons[i].words, skipped->count > 1 ? ", such as" : ":",
                   text_line(arena, words_path(arena, skipped->example, STR("")), PATH_MAX).ptr);
    }
}

static void print_running(const ImportReport *report)
{
    if (report->running)
        printf("%s may still be running: a call with no result yet is left for the next import.\n",
               words_count(report->arena, report->running, "session").ptr);
}

static bool lacks_hooks(const ImportReport *report)
{
    for (size_t i = 0; all_hosts[i]; i++)
        if (report->by_host[i] && !examination_finds_hooks(report->arena, all_hosts[i]))
            return true;
    return false;
}

static void print_step(Arena *arena, const char *verb, const char *meaning)
{
    printf("%*s%s  %s\n", INDENT, "",
           styled(arena, STYLE_NAME, arena_format(arena, "hooktally %-8s", verb)), meaning);
}

static void print_next_steps(const ImportReport *report)
{
    putchar('\n');
    if (report->rules.entries.count)
        print_step(report->arena, "flags", "each of these, with its reason");
    print_step(report->arena, "sessions", "everything that is now on record");
    if (lacks_hooks(report))
        print_step(report->arena, "install", "gate and record from now on");
}

void import_report_print(ImportReport *report, const History *history, int64_t took_ms)
{
    if (report->json) {
        print_totals_json(report, history);
    } else if (report->sessions) {
        print_totals(report, history, took_ms);
        print_skipped(report->arena, history);
        print_running(report);
        print_verdict(report);
        print_next_steps(report);
    } else if (report->running) {
        print_running(report);
    } else if (history->files && !history->problems.count) {
        printf("Nothing new in %s: all is on record. `hooktally flags` shows what stood out.\n",
               words_count(report->arena, history->files, "transcript").ptr);
    }
    if (!report->json && !report->sessions)
        print_skipped(report->arena, history);
}
