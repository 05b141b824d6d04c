/* OTLP's JSON encoding, with the GenAI semantic conventions of v1.41. */
#include <inttypes.h>

#include "base/system/clock.h"
#include "base/version.h"
#include "cli/export/encode.h"
#include "hosts/host.h"

/* The conventions are still in development, so their names stand here and nowhere else. */
#define GENAI_OPERATION "gen_ai.operation.name"
#define GENAI_PROVIDER "gen_ai.provider.name"
#define GENAI_CONVERSATION "gen_ai.conversation.id"
#define GENAI_MODEL "gen_ai.request.model"
#define GENAI_AGENT_ID "gen_ai.agent.id"
#define GENAI_AGENT_NAME "gen_ai.agent.name"
#define GENAI_TOOL_NAME "gen_ai.tool.name"
#define GENAI_TOOL_TYPE "gen_ai.tool.type"
#define GENAI_CALL_ID "gen_ai.tool.call.id"
#define GENAI_CALL_ARGUMENTS "gen_ai.tool.call.arguments"
#define GENAI_CALL_RESULT "gen_ai.tool.call.result"
#define GENAI_INPUT_TOKENS "gen_ai.usage.input_tokens"
#define GENAI_OUTPUT_TOKENS "gen_ai.usage.output_tokens"
#define GENAI_CACHE_READ "gen_ai.usage.cache_read.input_tokens"
#define GENAI_CACHE_WRITE "gen_ai.usage.cache_creation.input_tokens"
#define GENAI_INVOKE_AGENT "invoke_agent"
#define GENAI_EXECUTE_TOOL "execute_tool"

enum { KIND_INTERNAL = 1, STATUS_ERROR = 2, SEVERITY_INFO = 9, SEVERITY_WARN = 13 };
/* What OpenTelemetry's own libraries allow a span by default. */
enum { MOST_LINKS = 128 };

static void open_attribute(Buf *out, Str key)
{
    json_open_object(out, NULL);
    json_put_str(out, "key", key);
    json_open_object(out, "value");
}

static void close_attribute(Buf *out)
{
    json_close_object(out);
    json_close_object(out);
}

static void put_text(Buf *out, const char *key, Str text)
{
    if (!text.len)
        return;
    open_attribute(out, str_from(key));
    json_put_str(out, "stringValue", text);
    close_attribute(out);
}

/* 64-bit integers travel as strings. */
static void put_value(Buf *out, Str key, Json value)
{
    int64_t whole;
    open_attribute(out, key);
    if (json_kind(value) == JSON_STRING)
        json_put_value(out, "stringValue", value);
    else if (json_kind(value) == JSON_BOOL)
        json_put_value(out, "boolValue", value);
    else if (str_to_int(json_source(value), &whole))
        json_put_str(out, "intValue", json_source(value));
    else
        json_put_str(out, "stringValue", json_source(value));
    close_attribute(out);
}

static void put_time(Buf *out, const char *key, int64_t time_ms)
{
    json_put_str(out, key,
                 time_ms > 0 ? arena_format(out->arena, "%" PRId64 "000000", time_ms) : STR("0"));
}

static void put_fields(Buf *out, const Exported *session, const Record *record, const char *without)
{
    FlatFields fields = flat_fields(out->arena, session, record);
    for (size_t i = 0; i < fields.count; i++)
        if (!str_in(fields.items[i].name, without))
            put_value(out,
                      arena_format(out->arena, "hooktally.%.*s", STR_ARG(fields.items[i].name)),
                      fields.items[i].value);
    put_text(out, GENAI_CONVERSATION, record->session);
}

static void put_place(Buf *out, const Exported *session, const OtelSpan *span)
{
    json_put_str(out, "traceId", session->trace.id);
    json_put_str(out, "spanId", span->id);
}

void encode_resource(Buf *out, Str machine)
{
    json_open_object(out, "resource");
    json_open_array(out, "attributes");
    put_text(out, "service.name", STR("hooktally"));
    put_text(out, "service.version", STR(HOOKTALLY_VERSION));
    put_text(out, "host.name", machine);
    json_close_array(out);
    json_close_object(out);
}

static Str words_of(Arena *arena, const Str *words, size_t count)
{
    Buf out = buf_new(arena);
    for (size_t i = 0; i < count; i++) {
        buf_add(&out, out.len && words[i].len ? STR(" ") : STR(""));
        buf_add(&out, words[i]);
    }
    return buf_str(&out);
}

void encode_log(Buf *out, const Exported *session, const Record *record)
{
    const OtelSpan *span = session->trace.records.items[record->seq - 1].span;
    bool warns = str_in(record->decision, "flag review deny") ||
                 json_exists(record_head(record, "severity"));
    Str words[] = {record->kind,     record->event,   record->tool,
                   record->decision, record->outcome, record->status};
    json_open_object(out, NULL);
    put_time(out, "timeUnixNano", record_time_ms(record));
    put_time(out, "observedTimeUnixNano", clock_now_ms());
    json_put_int(out, "severityNumber", warns ? SEVERITY_WARN : SEVERITY_INFO);
    json_put_text(out, "severityText", warns ? "WARN" : "INFO");
    json_put_str(out, "eventName",
                 arena_format(out->arena, "hooktally.%.*s", STR_ARG(record->kind)));
    json_open_object(out, "body");
    json_put_str(out, "stringValue", words_of(out->arena, words, COUNT_OF(words)));
    json_close_object(out);
    if (span)
        put_place(out, session, span);
    json_open_array(out, "attributes");
    put_text(out, "log.record.uid", record->hash);
    put_fields(out, session, record, "");
    json_close_array(out);
    json_close_object(out);
}

static Str provider_of(Str name)
{
    Host host = host_from_name(name);
    return host && host->provider ? str_from(host->provider) : name.len ? name : STR("unknown");
}

static void put_count(Buf *out, const char *key, int64_t count)
{
    Str digits = arena_format(out->arena, "%" PRId64, count);
    if (count)
        put_value(out, str_from(key), (Json){digits.ptr, digits.len});
}

/* A run's are under our own names, so that a receiver does not count its agents' tokens twice. */
static void put_usage(Buf *out, const OtelSpan *span)
{
    const int64_t *of = span->usage.of;
    if (span->kind == SPAN_SESSION) {
        put_count(out, "hooktally.usage_input_tokens", of[USAGE_INPUT]);
        put_count(out, "hooktally.usage_output_tokens", of[USAGE_OUTPUT]);
        put_count(out, "hooktally.usage_cache_read_tokens", of[USAGE_CACHE_READ]);
        put_count(out, "hooktally.usage_cache_write_tokens", of[USAGE_CACHE_WRITE]);
        put_count(out, "hooktally.usage_cost_microusd", of[USAGE_COST]);
        return;
    }
    /* OpenTelemetry's input includes the cache. */
    put_count(out, GENAI_INPUT_TOKENS, usage_tokens(&span->usage) - of[USAGE_OUTPUT]);
    put_count(out, GENAI_OUTPUT_TOKENS, of[USAGE_OUTPUT]);
    put_count(out, GENAI_CACHE_READ, of[USAGE_CACHE_READ]);
    put_count(out, GENAI_CACHE_WRITE, of[USAGE_CACHE_WRITE]);
}

/* Each of these adds its attributes and returns the span's name. */
static Str describe_agent(Buf *out, const Exported *session, const OtelSpan *span)
{
    const Summary *summary = session->summary;
    bool is_main = str_is(span->agent, "main");
    Str name = is_main ? summary->host : session->with_content ? span->type : STR("");
    put_text(out, GENAI_OPERATION, STR(GENAI_INVOKE_AGENT));
    put_text(out, GENAI_PROVIDER, provider_of(summary->host));
    put_text(out, GENAI_AGENT_ID, span->agent);
    put_text(out, GENAI_AGENT_NAME, name);
    if (is_main && session->with_content)
        put_text(out, GENAI_MODEL, summary->model);
    return words_of(out->arena, (Str[]){STR(GENAI_INVOKE_AGENT), name}, 2);
}

static Str describe_call(Buf *out, const Exported *session, const Record *call,
                         const Record *result)
{
    put_text(out, GENAI_OPERATION, STR(GENAI_EXECUTE_TOOL));
    put_text(out, GENAI_TOOL_NAME, call->tool.len ? call->tool : STR("unknown"));
    put_text(out, GENAI_TOOL_TYPE, STR("function"));
    put_text(out, GENAI_CALL_ID, call->call);
    put_text(out, "hooktally.result.hash", result->hash);
    if (outcome_is(call->outcome, OUTCOME_STOPPED))
        put_text(out, "error.type", call->outcome);
    else if (str_in(result->status, "error interrupted"))
        put_text(out, "error.type", result->status);
    if (session->with_content) {
        put_text(out, GENAI_CALL_ARGUMENTS, json_source(json_get(record_body(call), "input")));
        put_text(out, GENAI_CALL_RESULT, json_source(json_get(record_body(result), "output")));
    }
    return words_of(out->arena, (Str[]){STR(GENAI_EXECUTE_TOOL), call->tool}, 2);
}

static void put_link(Buf *out, const Exported *session, const TracedRecord *source,
                     const JsonCursor *argument)
{
    DigestHex hash = digest_hex(source->hash);
    json_open_object(out, NULL);
    put_place(out, session, source->span);
    json_open_array(out, "attributes");
    put_text(out, "hooktally.provenance", json_raw_string(json_get(argument->value, "kind")));
    put_text(out, "hooktally.hash", digest_hex_str(&hash));
    if (session->with_content)
        put_text(out, "hooktally.argument", json_string(out->arena, argument->key));
    json_close_array(out);
    json_close_object(out);
}

/* From a call to the span in which each of its arguments was seen in this session. */
static void put_links(Buf *out, const Exported *session, const Record *call)
{
    int64_t links = 0;
    json_open_array(out, "links");
    for (JsonCursor at = json_each(json_get(record_body(call), "arguments")); json_next(&at);) {
        int64_t seq = json_int(json_get(at.value, "source_seq"), 0);
        if (seq >= 1 && seq < call->seq && ++links <= MOST_LINKS)
            put_link(out, session, &session->trace.records.items[seq - 1], &at);
    }
    json_close_array(out);
    if (links > MOST_LINKS)
        json_put_int(out, "droppedLinksCount", links - MOST_LINKS);
}

bool encode_span(Buf *out, const Exported *session, const OtelSpan *span, Error *error)
{
    Record first, result = {0};
    if (!exported_record(out->arena, session, span->first, &first, error) ||
        (span->result && !exported_record(out->arena, session, span->result, &result, error)))
        return false;
    json_open_object(out, NULL);
    put_place(out, session, span);
    if (span->parent)
        json_put_str(out, "parentSpanId", span->parent->id);
    json_put_int(out, "kind", KIND_INTERNAL);
    put_time(out, "startTimeUnixNano", span->start_ms);
    put_time(out, "endTimeUnixNano", span->end_ms);

    json_open_array(out, "attributes");
    Str name = span->kind == SPAN_TOOL    ? describe_call(out, session, &first, &result)
               : span->kind == SPAN_AGENT ? describe_agent(out, session, span)
                                          : STR("session");
    put_fields(out, session, &first,
               span->kind == SPAN_TOOL
                   ? "v ts kind session tool call body"
                   : "v ts kind event session agent tool call decision outcome rules body summary");
    put_usage(out, span);
    if (!span->closed_at)
        put_value(out, STR("hooktally.open"), JSON_LITERAL("true"));
    json_close_array(out);
    json_put_str(out, "name", name);

    if (span->kind == SPAN_TOOL)
        put_links(out, session, &first);
    if (span->failed) {
        json_open_object(out, "status");
        json_put_int(out, "code", STATUS_ERROR);
        json_close_object(out);
    }
    json_close_object(out);
    return true;
}
