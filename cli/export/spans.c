#include "cli/export/spans.h"

#include "ledger/reader.h"

typedef struct {
    Arena *arena;
    OtelTrace *trace;
    OtelSpan *run;
    Map agents; /* of this run */
    Map calls;
    LIST(OtelSpan *) all;
    size_t settled; /* all before this one are closed */
} Tracer;

static Str id_from(Arena *arena, Str seed, size_t length)
{
    DigestHex hex = sha256_hex(seed);
    return arena_copy(arena, str_take(digest_hex_str(&hex), length));
}

static OtelSpan *open_span(Tracer *tracer, OtelSpanKind kind, OtelSpan *parent,
                           const Record *record)
{
    OtelSpan *span = ARENA_NEW(tracer->arena, OtelSpan);
    Str seed = arena_format(tracer->arena, "%d %.*s", kind, STR_ARG(record->hash));
    *span = (OtelSpan){.kind = kind,
                       .id = id_from(tracer->arena, seed, SPAN_ID_LENGTH),
                       .parent = parent,
                       .start_ms = record_time_ms(record),
                       .end_ms = record_time_ms(record),
                       .first = record->seq};
    return *LIST_PUSH(tracer->arena, &tracer->all) = span;
}

static void close_span(Tracer *tracer, OtelSpan *span, int64_t seq)
{
    if (span->closed_at)
        return;
    span->closed_at = seq;
    *LIST_PUSH(tracer->arena, &tracer->trace->spans) = span;
}

static void stretch(OtelSpan *span, int64_t time_ms)
{
    span->start_ms = time_ms < span->start_ms ? time_ms : span->start_ms;
    span->end_ms = time_ms > span->end_ms ? time_ms : span->end_ms;
}

static void learn(Arena *arena, Str *known, Str told)
{
    if (told.len)
        *known = arena_copy(arena, told);
}

static OtelSpan *agent_span(Tracer *tracer, const Record *record)
{
    Arena *arena = tracer->arena;
    MapEntry *entry = map_put(&tracer->agents, record->agent);
    if (!entry->value)
        entry->value = open_span(tracer, SPAN_AGENT, tracer->run, record);
    OtelSpan *span = entry->value;
    span->agent = entry->key;
    if (record_is(record, KIND_AGENT)) {
        learn(arena, &span->type, json_get_string(arena, record_body(record), "type"));
        learn(arena, &span->parent_agent, json_raw_string(record_head(record, "parent")));
        learn(arena, &span->spawning_call, record->call);
    }
    return span;
}

static OtelSpan *find(const Map *map, Str key)
{
    const MapEntry *entry = key.len ? map_find(map, key) : NULL;
    return entry ? entry->value : NULL;
}

static OtelSpan *call_span(Tracer *tracer, OtelSpan *agent, const Record *record)
{
    OtelSpan *span = find(&tracer->calls, record->call);
    if (!span)
        map_put(&tracer->calls, record->call)->value = span =
            open_span(tracer, SPAN_TOOL, agent, record);
    stretch(span, record_time_ms(record));
    if (record_is(record, KIND_CALL))
        span->first = record->seq;
    else
        span->result = record->seq;
    span->failed |=
        outcome_is(record->outcome, OUTCOME_STOPPED) || str_in(record->status, "error interrupted");
    if (span->result || span->failed)
        close_span(tracer, span, record->seq);
    return span;
}

static bool is_within(const OtelSpan *span, const OtelSpan *ancestor)
{
    while (span && span != ancestor)
        span = span->parent;
    return span != NULL;
}

/* A link may come long after the agent's first record, so parents are settled at a run's end. */
static void attach_agents(const Tracer *tracer)
{
    for (size_t i = 0; i < tracer->agents.entries.count; i++) {
        OtelSpan *agent = tracer->agents.entries.items[i].value;
        OtelSpan *parent = find(&tracer->calls, agent->spawning_call);
        parent = parent ? parent : find(&tracer->agents, agent->parent_agent);
        if (parent && !is_within(parent, agent))
            agent->parent = parent;
    }
}

static OtelSpan *count_usage(Tracer *tracer, const Record *record)
{
    Usage usage = usage_read(record_head(record, "usage"));
    OtelSpan *agent = usage.of[USAGE_COST] ? NULL : find(&tracer->agents, record->agent);
    usage_add(&tracer->run->usage, &usage);
    if (agent)
        usage_add(&agent->usage, &usage);
    return agent ? agent : tracer->run;
}

static bool is_activity(const Record *record)
{
    return !str_is(record->source, "cli") &&
           record_is(record, KIND_SESSION | KIND_PROMPT | KIND_CALL | KIND_RESULT | KIND_MESSAGE |
                                 KIND_AGENT);
}

static OtelSpan *place(Tracer *tracer, const Record *record)
{
    bool is_session = record_is(record, KIND_SESSION);
    if (!tracer->run || (tracer->run->closed_at && is_session && str_is(record->event, "start"))) {
        attach_agents(tracer);
        tracer->agents = map_new(tracer->arena);
        tracer->run = open_span(tracer, SPAN_SESSION, NULL, record);
    }
    if (is_session && str_is(record->event, "end"))
        for (; tracer->settled < tracer->all.count; tracer->settled++)
            close_span(tracer, tracer->all.items[tracer->settled], record->seq);
    if (record_is(record, KIND_DETAIL) && str_is(record->event, "usage"))
        return count_usage(tracer, record);
    if (!is_activity(record)) {
        OtelSpan *call = find(&tracer->calls, record->call);
        return call ? call : tracer->run;
    }
    stretch(tracer->run, record_time_ms(record));
    if (is_session)
        return tracer->run;
    OtelSpan *agent = agent_span(tracer, record);
    stretch(agent, record_time_ms(record));
    return record_is(record, KIND_CALL | KIND_RESULT) ? call_span(tracer, agent, record) : agent;
}

OtelTrace trace_read(Arena *arena, const StoredSession *session, int fd, int64_t records)
{
    RecordReader reader = {
        .fd = -1, .lines = lines_open(fd, session->start, session->end, RECORD_LINE_LIMIT)};
    OtelTrace trace = {0};
    Tracer tracer = {arena, &trace, .agents = map_new(arena), .calls = map_new(arena)};
    Record record;
    for (int64_t seq = 1; seq <= records && reader_next(&reader, &record) && record.seq == seq;
         seq++) {
        if (seq == 1)
            trace.id = id_from(arena, record.hash, TRACE_ID_LENGTH);
        TracedRecord traced = {.offset = record.offset,
                               .span = session->id.len ? place(&tracer, &record) : NULL};
        digest_from_hex(record.hash, &traced.hash);
        *LIST_PUSH(arena, &trace.records) = traced;
    }
    reader_close(&reader);
    attach_agents(&tracer);
    for (size_t i = tracer.settled; i < tracer.all.count; i++)
        if (!tracer.all.items[i]->closed_at)
            *LIST_PUSH(arena, &trace.spans) = tracer.all.items[i];
    return trace;
}
