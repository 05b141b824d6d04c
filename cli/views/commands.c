#include "cli/views/commands.h"

#include "base/system/file.h"
#include "base/text/utf8.h"
#include "hosts/result.h"
#include "ledger/excerpt.h"
#include "ledger/reader.h"
#include "observer/calls/past_call.h"
#include "observer/closing/closing_runs.h"

/* Two failures in a row are part of ordinary work. */
enum { FAILURES_WHEN_STUCK = 3 };

typedef struct {
    int64_t seq, offset;
    int64_t result_offset; /* 0 while it has no result */
    bool failed, cut_short;
} Attempt;

typedef struct {
    Arena *arena;
    LIST(Attempt) attempts;
    Map places; /* in `attempts`, by call */
} Attempts;

static void take_record(void *context, const Record *record, Arena *scratch)
{
    (void)scratch;
    Attempts *all = context;
    if (record_is(record, KIND_CALL) && str_is(record->tool, "Bash") &&
        !outcome_is(record->outcome, OUTCOME_STOPPED)) {
        map_put(&all->places, record->call)->number = (int64_t)all->attempts.count;
        *LIST_PUSH(all->arena, &all->attempts) = (Attempt){record->seq, record->offset, 0, 0, 0};
    }
    /* A result, or what a transcript adds to one. */
    const MapEntry *place = record->status.len ? map_find(&all->places, record->call) : NULL;
    if (!place)
        return;
    Attempt *attempt = &all->attempts.items[place->number];
    attempt->failed = str_is(record->status, "error");
    attempt->cut_short = str_is(record->status, "interrupted") || record_was_refused(record);
    if (record_is(record, KIND_RESULT))
        attempt->result_offset = record->offset;
}

static bool runs_tests(PastCall *past)
{
    if (json_is_true(json_get(past->call.input, "run_in_background")) || !past_call_analyse(past))
        return false;
    for (size_t i = 0; i < past->effects.commands.count; i++)
        if (command_does(&past->effects.commands.items[i], DEED_TESTS) == DOES)
            return true;
    return false;
}

static RunOutcome test_outcome(Arena *scratch, int fd, const Attempt *attempt, PastCall *past)
{
    Record result;
    if (!runs_tests(past) || !record_read_at(scratch, fd, attempt->result_offset, &result))
        return RUN_UNCLEAR;
    Json output = json_get(record_body(&result), "output");
    if (!json_exists(output) || json_exists(json_get(output, "backgroundTaskId")))
        return RUN_UNCLEAR;
    return run_outcome(&past->effects, DEED_TESTS, result_text(scratch, output), attempt->failed);
}

/* A command's failures since it last succeeded. */
typedef struct {
    int64_t last_seq, failures;
    bool has_succeeded;
} Streak;

static void count_failure(Map *streaks, Str command, const Attempt *attempt)
{
    MapEntry *entry = map_put(streaks, command);
    if (!entry->value) {
        entry->value = ARENA_NEW(streaks->arena, Streak);
        ((Streak *)entry->value)->last_seq = attempt->seq;
    }
    Streak *streak = entry->value;
    streak->has_succeeded |= !attempt->failed;
    streak->failures += !streak->has_succeeded;
}

static Str kept(Arena *arena, Str command)
{
    return arena_copy(arena, utf8_take(command, EXCERPT_SUMMARY_LIMIT));
}

/* The latest first, so that only the commands after the last test run are analysed. */
static void weigh_attempts(Arena *arena, int fd, const Attempts *all, CommandResults *results)
{
    Arena scratch = {0};
    Map streaks = map_new(all->arena);
    for (size_t i = all->attempts.count; i-- > 0; arena_reset(&scratch)) {
        const Attempt *attempt = &all->attempts.items[i];
        Record call;
        PastCall past;
        if (!attempt->result_offset || attempt->cut_short ||
            !record_read_at(&scratch, fd, attempt->offset, &call) ||
            !past_call_read(&scratch, &call, &past) || past.command.len == 0)
            continue;
        count_failure(&streaks, past.command, attempt);
        RunOutcome outcome =
            results->tests.seq ? RUN_UNCLEAR : test_outcome(&scratch, fd, attempt, &past);
        if (outcome != RUN_UNCLEAR)
            results->tests =
                (TestRun){attempt->seq, kept(arena, past.command), outcome == RUN_SUCCEEDED};
    }
    for (size_t i = 0; i < streaks.entries.count; i++) {
        const Streak *streak = streaks.entries.items[i].value;
        if (streak->failures >= FAILURES_WHEN_STUCK)
            *LIST_PUSH(arena, &results->stuck) = (StuckCommand){
                streak->last_seq, kept(arena, streaks.entries.items[i].key), streak->failures};
    }
    arena_free(&scratch);
}

bool commands_read(Arena *arena, const Summary *session, CommandResults *results, Error *error)
{
    *results = (CommandResults){0};
    int fd = file_open_regular(session->stored.path.ptr, NULL, error);
    if (fd < 0)
        return false;
    Arena memory = {0};
    Attempts all = {.arena = &memory, .places = map_new(&memory)};
    bool read = view_records(&session->stored, take_record, &all, error);
    if (read)
        weigh_attempts(arena, fd, &all, results);
    arena_free(&memory);
    fd_close(&fd);
    return read;
}

void commands_put(Buf *out, const CommandResults *results)
{
    if (results->tests.seq) {
        json_open_object(out, "tests");
        json_put_text(out, "result", results->tests.passed ? "passed" : "failed");
        json_put_str(out, "command", results->tests.command);
        json_put_int(out, "seq", results->tests.seq);
        json_close_object(out);
    }
    json_open_array(out, "failing");
    for (size_t i = 0; i < results->stuck.count; i++) {
        json_open_object(out, NULL);
        json_put_str(out, "command", results->stuck.items[i].command);
        json_put_int(out, "times", results->stuck.items[i].failures);
        json_put_int(out, "seq", results->stuck.items[i].seq);
        json_close_object(out);
    }
    json_close_array(out);
}
