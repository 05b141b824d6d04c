#include "cli/views/traced.h"

#include "base/text/text.h"
#include "cli/views/view.h"
#include "ledger/excerpt.h"

enum { LONGEST_SUMMARY = 400 };

typedef struct {
    Arena *arena;
    TracedCalls *calls;
    Map positions; /* by call */
} Reading;

static TracedCall traced_call(Arena *arena, Arena *scratch, const Record *call)
{
    Json body = record_body(call);
    int64_t time_ms = record_time_ms(call);
    return (TracedCall){
        .seq = call->seq,
        .tool = arena_copy(arena, call->tool),
        .call = arena_copy(arena, call->call),
        .agent = arena_copy(arena, call->agent),
        .decision = arena_copy(arena, call->decision),
        .outcome = arena_copy(arena, call->outcome),
        .summary = arena_copy(arena, utf8_take(excerpt_summary(scratch, call), LONGEST_SUMMARY)),
        .start_ms = time_ms,
        .end_ms = time_ms,
        .rules = view_keep(arena, call->rules),
        .findings = view_keep(arena, json_get(body, "findings")),
        .tags = arguments_read(arena, view_keep(arena, json_get(body, "arguments"))),
        .erased = excerpt_is_erased(call)};
}

static void take_record(void *context, const Record *record, Arena *scratch)
{
    Reading *reading = context;
    Arena *arena = reading->arena;
    TracedCalls *calls = reading->calls;
    const MapEntry *position = map_find(&reading->positions, record->call);
    TracedCall *traced = position ? &calls->list.items[position->number] : NULL;
    if (record_is(record, KIND_CALL)) {
        map_put(&reading->positions, record->call)->number = (int64_t)calls->list.count;
        *LIST_PUSH(arena, &calls->list) = traced_call(arena, scratch, record);
        calls->closed &= !str_is(record->source, "hook");
    } else if (record_is(record, KIND_RESULT) && traced) {
        traced->result = arena_copy(arena, record->status);
        if (record_time_ms(record) > traced->end_ms)
            traced->end_ms = record_time_ms(record);
    } else if (record_is(record, KIND_DETAIL) && str_is(record->event, "match") && traced) {
        traced->agent = arena_copy(arena, record->agent);
    } else if (record_is(record, KIND_AGENT) && record->call.len) {
        Str *spawner = ARENA_NEW(arena, Str);
        *spawner = arena_copy(arena, record->call);
        map_put(&calls->spawners, record->agent)->value = spawner;
    } else if (record_is(record, KIND_SESSION) && str_in(record->event, "start end")) {
        calls->closed = str_is(record->event, "end");
    }
}

bool traced_calls_read(Arena *arena, const StoredSession *session, TracedCalls *calls, Error *error)
{
    *calls = (TracedCalls){.spawners = map_new(arena)};
    return view_records_warning(session, take_record, &(Reading){arena, calls, map_new(arena)},
                                error);
}

bool traced_call_is_blocked(const TracedCall *traced)
{
    return outcome_is(traced->outcome, OUTCOME_STOPPED);
}
