#include "cli/views/spans.h"

#include "ledger/excerpt.h"
#include "ledger/reader.h"

enum { LONGEST_SUMMARY = 300 };

static Json json_copy(Arena *arena, Json value)
{
    Str text = arena_copy(arena, json_source(value));
    return (Json){text.ptr, text.len};
}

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
        .summary = arena_copy(arena, str_take(excerpt_summary(scratch, call), LONGEST_SUMMARY)),
        .start_ms = time_ms,
        .end_ms = time_ms,
        .rules = json_copy(arena, call->rules),
        .findings = json_copy(arena, json_get(body, "findings")),
        .tags = arguments_read(arena, json_copy(arena, json_get(body, "arguments"))),
        .erased = excerpt_is_erased(call)};
}

static void add_record(Arena *arena, CallSpans *spans, Map *positions, const Record *record)
{
    const MapEntry *position = map_find(positions, record->call);
    CallSpan *span = position ? &spans->list.items[position->number] : NULL;
    if (record_is(record, "result") && span) {
        span->result = arena_copy(arena, record->status);
        if (record_time_ms(record) > span->end_ms)
            span->end_ms = record_time_ms(record);
    } else if (record_is(record, "detail") && str_is(record->event, "match") && span) {
        span->agent = arena_copy(arena, record->agent);
    } else if (record_is(record, "agent") && record->call.len) {
        Str *spawner = ARENA_NEW(arena, Str);
        *spawner = arena_copy(arena, record->call);
        map_put(&spans->spawners, record->agent)->value = spawner;
    } else if (record_is(record, "session") && str_in(record->event, "start end")) {
        spans->closed = str_is(record->event, "end");
    }
}

bool spans_read(Arena *arena, const StoredSession *session, CallSpans *spans, Error *error)
{
    RecordReader reader;
    if (!reader_open(&reader, session->path.ptr, session->start, session->end, error))
        return false;
    *spans = (CallSpans){.spawners = map_new(arena)};
    Map positions = map_new(arena);
    Arena scratch = {0};
    for (Record record; reader_next(&reader, &record); arena_reset(&scratch)) {
        if (!record_is(&record, "call")) {
            add_record(arena, spans, &positions, &record);
            continue;
        }
        map_put(&positions, record.call)->number = (int64_t)spans->list.count;
        *LIST_PUSH(arena, &spans->list) = span_of(arena, &scratch, &record);
        spans->closed &= !str_is(record.source, "hook");
    }
    arena_free(&scratch);
    reader_close(&reader);
    return true;
}

bool span_is_blocked(const CallSpan *span)
{
    return str_in(span->outcome, "blocked queued");
}
