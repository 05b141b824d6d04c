#include "cli/views/ending.h"

#include "base/system/clock.h"
#include "base/system/running.h"
#include "hosts/transcript.h"

/* Hosts give a command ten minutes at most. A prompt can wait over a weekend. */
#define LONGEST_WORK_MS HOUR_MS
#define LONGEST_WAIT_MS (7 * DAY_MS)

static void set(TurnState *turn, Ending ending, const Record *record)
{
    turn->ending = ending;
    turn->seq = record->seq;
    turn->background = 0;
}

static bool is_under_way(const TurnState *turn)
{
    return turn->seq && (turn->ending == ENDING_RUNNING || turn->ending == ENDING_WAITING);
}

static bool is_main(const Record *record)
{
    return str_in(record->agent, "main unknown");
}

static void take_start(TurnState *turn, const Record *record)
{
    Json process[3], body = record_body(record);
    json_pick(json_get(body, "process"), "id started namespace", process);
    turn->process = json_int(process[0], 0);
    turn->process_started = json_int(process[1], 0);
    turn->process_namespace = json_int(process[2], 0);
    if (is_under_way(turn) && json_is(json_get(body, "cause"), "resume"))
        set(turn, ENDING_DIED, record);
}

static void take_session(TurnState *turn, const Record *record)
{
    if (str_in(record->event, "start open"))
        take_start(turn, record);
    else if (str_is(record->event, "stop") && is_main(record) &&
             (is_under_way(turn) || !turn->seq || str_is(record->source, "hook")))
        set(turn, ENDING_FINISHED, record);
    else if (str_is(record->event, "stop-failure") && is_main(record))
        set(turn, ENDING_FAILED, record);
    else if (str_is(record->event, "interrupt"))
        set(turn, ENDING_INTERRUPTED, record);
    else if (str_is(record->event, "end") && is_under_way(turn))
        set(turn,
            json_is(json_get(record_body(record), "cause"), "error") ? ENDING_FAILED
                                                                     : ENDING_INTERRUPTED,
            record);
}

static void start_waiting(TurnState *turn, const Record *record)
{
    set(turn, ENDING_WAITING, record);
    turn->waiting_agent = str_hash(record->agent);
    turn->waiting_call = record->call.len ? str_hash(record->call) : 0;
}

/* Hosts do not report a person's answer, but the agent that waited then goes on. */
static bool ends_waiting(const TurnState *turn, const Record *record)
{
    return turn->ending == ENDING_WAITING && turn->waiting_agent == str_hash(record->agent) &&
           (record_is(record, KIND_CALL) || !turn->waiting_call ||
            turn->waiting_call == str_hash(record->call));
}

static void take_call(TurnState *turn, const Record *record)
{
    if (outcome_is(record->outcome, OUTCOME_ASKED))
        start_waiting(turn, record);
    else if (turn->seq && turn->ending == ENDING_FINISHED && !is_main(record))
        turn->background = 1;
    else if (turn->ending != ENDING_WAITING || ends_waiting(turn, record))
        set(turn, ENDING_RUNNING, record);
}

static void take_permission(TurnState *turn, const Record *record)
{
    if (turn->ending != ENDING_WAITING &&
        json_is(json_get(record_body(record), "host_event"), "PermissionRequest"))
        start_waiting(turn, record);
}

/* Some hosts tell no hook that a turn was cut short, but write it in the transcript. */
static void take_context(TurnState *turn, const Record *record)
{
    Json type = json_get(record_body(record), "type");
    if (json_is(type, CONTEXT_FAILURE))
        set(turn, ENDING_FAILED, record);
    else if (json_is(type, CONTEXT_INTERRUPT))
        set(turn, ENDING_INTERRUPTED, record);
}

void turn_take(TurnState *turn, const Record *record)
{
    if (str_is(record->event, "context") && is_main(record) && is_under_way(turn))
        take_context(turn, record);
    bool is_hooks = str_is(record->source, "hook");
    if (!is_hooks && (turn->hooked || !str_is(record->source, "transcript")))
        return;
    turn->hooked |= is_hooks && record_is(record, KIND_PROMPT | KIND_CALL);
    if (record_is(record, KIND_CALL))
        take_call(turn, record);
    else if (record_is(record, KIND_SESSION))
        take_session(turn, record);
    else if (record_is(record, KIND_DETAIL) && str_is(record->event, "permission"))
        take_permission(turn, record);
    else if (record_is(record, KIND_AGENT) && str_is(record->event, "stop"))
        turn->background = 0;
    else if (record_is(record, KIND_RESULT) && str_is(record->status, "interrupted") &&
             is_main(record) && is_under_way(turn))
        set(turn, ENDING_INTERRUPTED, record);
    else if ((record_is(record, KIND_RESULT) && ends_waiting(turn, record)) ||
             (record_is(record, KIND_PROMPT) && is_main(record)) ||
             (record_is(record, KIND_FLAG) && json_is_true(record_head(record, "sent_back"))))
        set(turn, ENDING_RUNNING, record);
}

static bool host_is_alive(const TurnState *turn, bool ran_here, int64_t last_active_ms)
{
    if (!ran_here || !turn->process || turn->process_namespace != running_namespace())
        return clock_now_ms() - last_active_ms <
               (turn->ending == ENDING_WAITING ? LONGEST_WAIT_MS : LONGEST_WORK_MS);
    Arena scratch = {0};
    RunningProcess process;
    bool alive =
        running_find(&scratch, turn->process, &process) && process.started == turn->process_started;
    arena_free(&scratch);
    return alive;
}

Ending turn_ending(const TurnState *turn, bool closed, bool ran_here, int64_t last_active_ms)
{
    if (closed || (turn->seq && !is_under_way(turn) && !turn->background))
        return (Ending)turn->ending;
    if (!host_is_alive(turn, ran_here, last_active_ms))
        return turn->seq ? ENDING_DIED : ENDING_FINISHED;
    return turn->ending == ENDING_WAITING ? ENDING_WAITING : ENDING_RUNNING;
}

const char *ending_name(Ending ending)
{
    static const char *const names[] = {"finished", "running", "interrupted",
                                        "waiting",  "died",    "failed"};
    return names[ending];
}

Style ending_style(Ending ending)
{
    return ending >= ENDING_DIED          ? STYLE_BAD
           : ending >= ENDING_INTERRUPTED ? STYLE_HELD
                                          : STYLE_PLAIN;
}
