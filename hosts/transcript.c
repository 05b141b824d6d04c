/* Lines into JSON objects, and the helpers that the hosts' readers share. */
#include "base/system/clock.h"
#include "base/text/buf.h"
#include "hosts/tools.h"
#include "hosts/transcript_reader.h"

enum { MOST_SALVAGE_TRIES = 16 };

Entry *reading_add(Reading *reading, TranscriptEntryKind kind)
{
    Entry *entry = LIST_PUSH(reading->arena, reading->entries);
    *entry = reading->common;
    entry->kind = kind;
    reading->common.part++;
    return entry;
}

void reading_set_usage(Reading *reading, Str id, Usage usage, bool input_is_whole)
{
    int64_t cached = input_is_whole ? usage.of[USAGE_CACHE_READ] + usage.of[USAGE_CACHE_WRITE] : 0;
    usage.of[USAGE_INPUT] = usage.of[USAGE_INPUT] > cached ? usage.of[USAGE_INPUT] - cached : 0;
    reading->common.usage = usage;
    reading->common.usage_id = usage_tokens(&usage) ? id : STR("");
}

Entry *reading_add_text(Reading *reading, TranscriptEntryKind kind, Str text)
{
    Entry *entry = reading_add(reading, str_trim(text).len ? kind : ENTRY_BOOKKEEPING);
    entry->text = text;
    return entry;
}

Entry *reading_add_prompt(Reading *reading, Str text, PromptOrigin origin)
{
    if (origin == ORIGIN_HUMAN)
        origin = prompt_origin_of(text);
    if (origin == ORIGIN_HUMAN && !str_is(reading->common.agent, "main"))
        origin = ORIGIN_AGENT;
    Entry *entry =
        reading_add_text(reading, origin == ORIGIN_HOST ? ENTRY_CONTEXT : ENTRY_PROMPT, text);
    entry->origin = origin;
    return entry;
}

Entry *reading_add_call(Reading *reading, Str id, Str host_tool, Json input)
{
    Entry *entry = reading_add(reading, id.len ? ENTRY_CALL : ENTRY_UNKNOWN);
    entry->call = tool_call_from(reading->arena, reading->transcript->host, host_tool, input);
    entry->call.id = id;
    return entry;
}

Entry *reading_add_result(Reading *reading, Str id, Json response)
{
    Entry *entry = reading_add(reading, id.len ? ENTRY_RESULT : ENTRY_UNKNOWN);
    entry->call.id = id;
    entry->response = response;
    return entry;
}

Str reading_text(Reading *reading, Json content)
{
    if (json_kind(content) != JSON_ARRAY)
        return json_string(reading->arena, content);
    Buf joined = buf_new(reading->arena);
    for (JsonCursor at = json_each(content); json_next(&at);) {
        Json text = json_kind(at.value) == JSON_STRING ? at.value : json_get(at.value, "text");
        if (joined.len && json_raw_string(text).len)
            buf_add_char(&joined, '\n');
        buf_add(&joined, json_string(reading->arena, text));
    }
    return buf_str(&joined);
}

int64_t reading_time(Json timestamp)
{
    int64_t time_ms = 0;
    return timestamp_parse(json_raw_string(timestamp), &time_ms) ? time_ms : 0;
}

void describe_field(Arena *arena, Str *field, Json value)
{
    if (!field->len && json_raw_string(value).len)
        *field = arena_copy(arena, json_string(arena, value));
}

static void read_object(Reading reading, Json object)
{
    size_t before = reading.entries->count;
    reading.common.source = json_source(object);
    reading.transcript->host->transcripts->read(&reading, object);
    if (reading.entries->count == before)
        reading_add(&reading, ENTRY_BOOKKEEPING);
}

/* A host that died in mid-line writes its next entry straight after the stump. Returns where such
 * an entry starts, or the length of the text. A brace after ':', ',' or '[' is nested. */
static size_t salvage_start(Str text)
{
    size_t at = 1;
    for (int tries = 0; tries < MOST_SALVAGE_TRIES; at++) {
        size_t found = str_find(str_skip(text, at), STR("{\""));
        if (found == STR_NOT_FOUND)
            break;
        at += found;
        if (str_has_char(STR(":,["), text.ptr[at - 1]))
            continue;
        Json object;
        if (json_parse(str_skip(text, at), &object, NULL))
            return at;
        tries++;
    }
    return text.len;
}

static void add_corrupt(Reading reading, Str bytes, const char *cause)
{
    reading.common.source = bytes;
    reading.common.type = str_from(cause);
    reading_add(&reading, ENTRY_CORRUPT);
}

void transcript_read_line(Arena *arena, Transcript *transcript, const Line *line, Entries *entries)
{
    Reading reading = {
        arena, transcript, entries,
        .common = {.offset = line->offset, .agent = transcript->agent, .basis = "file"}};
    if (line->too_long)
        add_corrupt(reading, STR(""), "the line is over 128 MiB");
    Str text = str_trim(str_without_bom(line->text));
    for (Str rest = text; rest.len; rest = str_trim(rest)) {
        Str start = rest;
        reading.common.column = text.len - rest.len;
        Json object;
        if (json_parse_next(&rest, &object, NULL) && json_kind(object) == JSON_OBJECT) {
            read_object(reading, object);
            continue;
        }
        size_t stump = salvage_start(start);
        add_corrupt(reading, str_take(start, stump), "not a JSON object");
        rest = str_skip(start, stump);
    }
}

bool transcript_line_is_whole(Str text)
{
    Json object = {0};
    for (text = str_trim(str_without_bom(text)); text.len; text = str_trim(text))
        if (!json_parse_next(&text, &object, NULL))
            return false;
    return json_kind(object) == JSON_OBJECT;
}
