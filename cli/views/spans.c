#include "cli/views/spans.h"

#include "base/text/text.h"
#include "cli/views/view.h"
#include "ledger/excerpt.h"

enum { LONGEST_SUMMARY = 400 };

typedef struct {
    Arena *arena;
    CallSpans *spans;
    Map positions; /* by call */
} Reading;

static CallSpan span_of(Arena *arena, Arena *scratch, const Record *call)
{
    Json body = record_body(call);
    int64_t time_ms = record_time_ms(call);
    return (CallSpan){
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
    CallSpans *spans = reading->spans;
    const MapEntry *position = map_find(&reading->positions, record->call);
    CallSpan *span = position ? &spans->list.items[position->number] : NULL;
    if (record_is(record, KIND_CALL)) {
        map_put(&reading->positions, record->call)->number = (int64_t)spans->list.count;
        *LIST_PUSH(arena, &spans->list) = span_of(arena, scratch, record);
        spans->closed &= !str_is(record->source, "hook");
    } else if (record_is(record, KIND_RESULT) && span) {
        span->result = arena_copy(arena, record->status);
        if (record_time_ms(record) > span->end_ms)
            span->end_ms = record_time_ms(record);
    } else if (record_is(record, KIND_DETAIL) && str_is(record->event, "match") && span) {
        span->agent = arena_copy(arena, record->agent);
    } else if (record_is(record, KIND_AGENT) && record->call.len) {
        Str *spawner = ARENA_NEW(arena, Str);
        *spawner = arena_copy(arena, record->call);
        map_put(&spans->spawners, record->agent)->value = spawner;
    } else if (record_is(record, KIND_SESSION) && str_in(record->event, "start end")) {
        spans->closed = str_is(record->event, "end");
    }
}

bool spans_read(Arena *arena, const StoredSession *session, CallSpans *spans, Error *error)
{
    *spans = (CallSpans){.spawners = map_new(arena)};
    return view_records_warning(session, take_record, &(Reading){arena, spans, map_new(arena)},
                                error);
}

bool span_is_blocked(const CallSpan *span)
{
    return outcome_is(span->outcome, OUTCOME_STOPPED);
}
