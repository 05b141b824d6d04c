#include <inttypes.h>
#include <stdio.h>

#include "base/json/json_write.h"
#include "base/text/text.h"
#include "cli/terminal/progress.h"
#include "cli/terminal/table.h"
#include "cli/terminal/words.h"
#include "cli/views/select.h"
#include "ledger/excerpt.h"
#include "ledger/reader.h"
#include "observer/provenance/tags.h"
#include "policy/past.h"

/* These rest on facts that are not stored with a call, so they stand as they were. */
#define STANDING "claims gate.retry"

enum { SUBJECT_LENGTH = 200, ROW_LENGTH = 60 };

typedef struct {
    Arena *arena;
    const Policy *policy;
    bool json;
    Table table;
    int64_t calls, stricter, looser, erased, inexact;
} Replay;

typedef struct {
    const Record *record;
    Decision was;
    Ruling ruling;
    bool inexact; /* the stored input is redacted or cut */
} Change;

/* The first release did not store the variables that self-protection went by either. */
static void keep_standing_findings(Arena *arena, Json findings, Json world, Ruling *ruling)
{
    const char *standing =
        json_exists(json_get(world, "v")) ? STANDING : STANDING " self-protection";
    for (JsonCursor at = json_each(findings); json_next(&at);) {
        Finding finding = {.rule = json_get_string(arena, at.value, "rule")};
        Str family = str_take(finding.rule, str_find_char(finding.rule, '.'));
        if ((str_in(family, standing) || str_in(finding.rule, standing) ||
             json_is(json_get(at.value, "layer"), "project")) &&
            decision_from_name(json_get_string(arena, at.value, "action"), &finding.action))
            ruling_add(arena, ruling, finding);
    }
}

static Change decide_again(Arena *arena, const Policy *policy, const Summary *session,
                           const Record *record, Json body)
{
    enum { INPUT, HOST_TOOL, CWD, WORLD, FINDINGS, REDACTED, CUT, FIELDS };
    Json field[FIELDS];
    json_pick(body, "input host_tool cwd world findings redacted cut", field);
    Str host_tool = json_string(arena, field[HOST_TOOL]);
    ToolCall call = {record->call, record->tool, host_tool.len ? host_tool : record->tool,
                     field[INPUT], host_from_name(record->host)};
    World world = world_stored(arena, json_string(arena, field[CWD]), session->cwd, field[WORLD]);
    ArgumentTags tags = tags_stored(arena, record);
    Effects effects;
    AnalysedCall *past = past_analyse(&world, &call, record->agent, &effects);
    Change change = {.record = record,
                     .ruling = past_decide(policy, past, &tags, record_time_ms(record)),
                     .inexact = json_exists(field[REDACTED]) || json_exists(field[CUT])};
    decision_from_name(record->decision, &change.was);
    keep_standing_findings(arena, field[FINDINGS], field[WORLD], &change.ruling);
    return change;
}

static void print_json(Arena *arena, const Change *change)
{
    const Record *record = change->record;
    Buf line = buf_new(arena);
    json_open_object(&line, NULL);
    json_put_str(&line, "session", record->session);
    json_put_int(&line, "seq", record->seq);
    json_put_str(&line, "ts", record->ts);
    json_put_str(&line, "agent", record->agent);
    json_put_str(&line, "tool", record->tool);
    json_put_str(&line, "call", record->call);
    json_put_str(&line, "was", decision_name(change->was));
    json_put_value(&line, "was_rules", record->rules);
    ruling_write_summary(&change->ruling, &line);
    json_put_str(&line, "subject", excerpt_summary(arena, record));
    if (change->inexact)
        json_put_bool(&line, "inexact", true);
    json_close_object(&line);
    print_json_line(buf_str(&line));
}

static void add_row(Replay *replay, Arena *scratch, const Change *change)
{
    Arena *arena = replay->arena;
    const Record *record = change->record;
    Str now = decision_name(change->ruling.decision), was = decision_name(change->was);
    const Finding *cause =
        change->ruling.decision > change->was ? ruling_strictest(&change->ruling, false) : NULL;
    Str rule = cause ? cause->rule : json_string(scratch, json_at(record->rules, "0"));
    Str subject = utf8_take(excerpt_summary(scratch, record), SUBJECT_LENGTH);
    /* In a long call, the command at fault is often past what a row can show. */
    if (cause && cause->subject.len && str_is(record->tool, "Bash") && subject.len > ROW_LENGTH)
        subject = utf8_take(cause->subject, SUBJECT_LENGTH);
    if (!str_is(record->tool, "Bash"))
        subject = arena_format(scratch, "%.*s %.*s", STR_ARG(record->tool), STR_ARG(subject));
    table_cell(&replay->table, STYLE_DIM, arena_copy(arena, select_short_id(record->session)));
    table_cell(&replay->table, STYLE_DIM, arena_format(arena, "%" PRId64, record->seq));
    table_cell(&replay->table, style_of_decision(was), was);
    table_cell(&replay->table, style_of_decision(now),
               change->inexact ? arena_format(arena, "%s?", now.ptr) : now);
    table_cell(&replay->table, STYLE_BOLD, arena_copy(arena, rule));
    table_cell(&replay->table, STYLE_PLAIN, arena_copy(arena, subject));
}

static void replay_call(Replay *replay, Arena *scratch, const Summary *session,
                        const Record *record)
{
    Json body = record_body(record);
    if (json_kind(json_get(body, "input")) != JSON_OBJECT) {
        replay->erased++;
        return;
    }
    replay->calls++;
    Change change = decide_again(scratch, replay->policy, session, record, body);
    if (change.ruling.decision == change.was)
        return;
    replay->stricter += change.ruling.decision > change.was;
    replay->looser += change.ruling.decision < change.was;
    replay->inexact += change.inexact;
    if (replay->json)
        print_json(scratch, &change);
    else
        add_row(replay, scratch, &change);
}

static bool replay_session(Replay *replay, const Selection *selection, const Summary *session,
                           Error *error)
{
    const StoredSession *stored = &session->stored;
    RecordReader reader;
    if (!reader_open(&reader, stored->path.ptr, stored->start, stored->end, error))
        return false;
    Arena scratch = {0};
    for (Record record; reader_next(&reader, &record); arena_reset(&scratch))
        if (record_is(&record, KIND_CALL) && record_time_ms(&record) >= selection->since_ms &&
            record_time_ms(&record) < selection->until_ms)
            replay_call(replay, &scratch, session, &record);
    arena_free(&scratch);
    reader_close(&reader);
    return true;
}

static void print_summary(const Replay *replay, size_t sessions)
{
    Arena *arena = replay->arena;
    int64_t changed = replay->stricter + replay->looser;
    table_print(&replay->table);
    printf("%s%s of %s in %s would change", changed ? "\n" : "",
           changed ? words_number(arena, changed).ptr : "None",
           words_count(arena, replay->calls, "decision").ptr,
           words_count(arena, (int64_t)sessions, "session").ptr);
    if (changed)
        printf(": %s stricter, %s looser", words_number(arena, replay->stricter).ptr,
               words_number(arena, replay->looser).ptr);
    puts(".");
    if (replay->inexact)
        puts("A \"?\" marks a call that was judged from a redacted or shortened copy.");
    if (replay->erased)
        printf("%s could not be replayed, as the input is erased.\n",
               words_count(arena, replay->erased, "call").ptr);
}

static int replay_all(const Invocation *invocation, const Policy *policy)
{
    static const Column columns[] = {{.title = "SESSION", .spare = 1},
                                     {.title = "RECORD", .right = true, .spare = 2},
                                     {.title = "WAS"},
                                     {.title = "NOW"},
                                     {.title = "RULE"},
                                     {.title = "CALL", .least = 24}};
    Replay replay = {.arena = invocation->arena,
                     .policy = policy,
                     .json = option_given(invocation, "json"),
                     .table = table_new(invocation->arena, columns, COUNT_OF(columns))};
    Selection selection;
    Error error;
    if (!select_sessions(invocation, &invocation->operands, UNNAMED_IS_ALL, &selection, &error))
        return trouble(&error);
    Progress progress = progress_start("Replaying", (int64_t)selection.sessions.count);
    bool read = true;
    for (size_t i = 0; read && i < selection.sessions.count; i++) {
        progress_show(&progress, (int64_t)i);
        read = replay_session(&replay, &selection, &selection.sessions.items[i], &error);
    }
    progress_clear(&progress);
    if (!read)
        return trouble(&error);
    if (!replay.json)
        print_summary(&replay, selection.sessions.count);
    return selection.unreadable              ? EXIT_TROUBLE
           : replay.stricter + replay.looser ? EXIT_FOUND
                                             : EXIT_FINE;
}

static int run(Invocation *invocation)
{
    PolicyRequest request = {.user_file = option_value(invocation, "policy"),
                             .no_disk = true,
                             .bulk = true,
                             .read_only = true};
    Policy *policy = policy_load(invocation->arena, &request);
    Str problem = policy_problem(policy);
    /* What follows the cause is about the gate, which a draft does not reach. */
    problem = str_take(problem, str_find(problem, STR("; until it is fixed")));
    int status =
        problem.len ? trouble_saying("%.*s", STR_ARG(problem)) : replay_all(invocation, policy);
    policy_release(policy);
    return status;
}

static const Option options[] = {{"policy", "FILE", "try this file in place of your own policy", 0},
                                 OPTIONS_FILTER,
                                 OPTION_FROM,
                                 OPTION_JSON,
                                 {0}};

static const Example examples[] = {
    {"hooktally replay --policy draft.yaml", "what a draft would have decided differently"},
    {"hooktally replay --since 30d", "the same for the policy now in force, over the last month"},
    {0}};

const Verb verb_replay = {
    .name = "replay",
    .group = GROUP_GATE,
    .operands = "[SESSION...]",
    .summary = "try a policy on past sessions, and list the decisions that would change",
    .description =
        "Decides each recorded call again, from the facts stored with it and not from "
        "today's disk. Nothing is run or recorded. Findings from a project's own policy "
        "file, from claims and from retries stand as they were. The exit status is 1 if "
        "any decision would change.\n\n"
        "With --json, a call has session, seq, ts, agent, tool, call, was, was_rules, decision,"
        " rules, subject and inexact.",
    .options = options,
    .examples = examples,
    .run = run};
