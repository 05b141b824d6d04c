#include "hosts/result.h"

#include "base/hash.h"
#include "base/json/json_write.h"
#include "base/text/text.h"

/* Hosts put their copies near the top; the bound keeps the walk linear. */
enum { DEEPEST_COPY = 6, SHORTEST_ECHO = 128, MOST_ECHOES = 8 };

/* The start is well over what a record keeps, so that a secret at the cut is still seen whole. */
enum { HUGE_TEXT = 4 << 20, HUGE_TEXT_START = 1 << 20 };

#define FILE_COPIES                                                                                \
    "originalFile original_file updated_file originalFileContents originalContent newContent "     \
    "fileDiff structuredPatch gitDiff"

/* A copy of a value with some of its parts replaced, which is not made until one is. */
typedef struct {
    Buf out;
    Str rest; /* of the source, not yet copied */
} Splice;

typedef struct {
    Splice splice;
    bool own_tool; /* the host's, so that its field names mean what we know them to */
    Json echoes[MOST_ECHOES];
    size_t echo_count;
} Trimmer;

static void splice_replace(Splice *splice, Json part, Json replacement)
{
    buf_add(&splice->out, str_between(splice->rest.ptr, part.ptr));
    buf_add(&splice->out, json_source(replacement));
    splice->rest = str_between(part.ptr + part.len, splice->rest.ptr + splice->rest.len);
}

static Json splice_finish(Splice *splice)
{
    if (!splice->out.len)
        return (Json){splice->rest.ptr, splice->rest.len};
    buf_add(&splice->out, splice->rest);
    return json_written(&splice->out);
}

static void put_digest(Buf *out, Str bytes)
{
    json_put_int(out, "bytes", (int64_t)bytes.len);
    json_put_text(out, "sha256", sha256_hex(bytes).text);
}

void result_put_text(Buf *out, Str text)
{
    bool huge = text.len > HUGE_TEXT;
    if (huge)
        put_digest(out, text);
    json_put_str(out, "text", huge ? utf8_take(text, HUGE_TEXT_START) : text);
}

/* An object that `put` fills from a string's text, or from any other value's source. */
static Json stand_in(Arena *arena, Json value, void (*put)(Buf *out, Str bytes))
{
    Arena scratch = {0};
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    put(&out, json_kind(value) == JSON_STRING ? json_string(&scratch, value) : json_source(value));
    json_close_object(&out);
    arena_free(&scratch);
    return json_written(&out);
}

Json result_without_huge_texts(Arena *arena, Json output)
{
    Splice splice = {buf_new(arena), json_source(output)};
    Str rest = json_source(output);
    for (Json token; rest.len > HUGE_TEXT && json_next_token(&rest, &token);)
        if (json_raw_string(token).len > HUGE_TEXT && !str_starts(str_trim(rest), STR(":")))
            splice_replace(&splice, token, stand_in(arena, token, result_put_text));
    return splice_finish(&splice);
}

static bool is_echo(const Trimmer *trimmer, Json value)
{
    for (size_t i = 0; i < trimmer->echo_count; i++)
        if (str_eq(json_source(trimmer->echoes[i]), json_source(value)))
            return true;
    return false;
}

static bool is_media(Json parent, Str key, Json value)
{
    Str text = json_raw_string(value);
    if (str_in(key, "image_url url"))
        return str_starts(text, STR("data:")) && str_contains(str_take(text, 64), STR(";base64,"));
    if (!text.len || !str_in(key, "base64 data blob") || str_has_char(text, ' '))
        return false;
    return str_is(key, "base64") || json_exists(json_get(parent, "mimeType")) ||
           json_exists(json_get(parent, "media_type"));
}

static bool is_bulk(const Trimmer *trimmer, Json parent, const JsonCursor *member)
{
    Str key = json_raw_string(member->key);
    if (is_media(parent, key, member->value))
        return true;
    if (!trimmer->own_tool || member->value.len <= STR("null").len)
        return false;
    return str_in(key, FILE_COPIES) || is_echo(trimmer, member->value) ||
           (str_is(key, "stdout") && json_is_true(json_get(parent, "isImage")));
}

static void trim(Trimmer *trimmer, Json value, int depth)
{
    Splice *splice = &trimmer->splice;
    for (JsonCursor at = json_each(value); depth < DEEPEST_COPY && json_next(&at);)
        if (at.in_object && is_bulk(trimmer, value, &at))
            splice_replace(splice, at.value, stand_in(splice->out.arena, at.value, put_digest));
        else
            trim(trimmer, at.value, depth + 1);
}

Json result_lean(Arena *arena, const ToolCall *call, Json value)
{
    if (json_kind(value) != JSON_OBJECT && json_kind(value) != JSON_ARRAY)
        return value;
    Trimmer trimmer = {.splice = {buf_new(arena), json_source(value)},
                       .own_tool = !call || !str_starts(call->tool, STR("mcp__"))};
    for (JsonCursor at = json_each(call ? call->input : (Json){0}); json_next(&at);)
        if (at.value.len >= SHORTEST_ECHO && trimmer.echo_count < MOST_ECHOES)
            trimmer.echoes[trimmer.echo_count++] = at.value;
    trim(&trimmer, value, 0);
    return splice_finish(&trimmer.splice);
}

static void add_text(Buf *out, Json value, int depth)
{
    Json parts[7];
    if (json_kind(value) == JSON_STRING && json_raw_string(value).len) {
        if (out->len)
            buf_add_char(out, '\n');
        buf_add(out, json_string(out->arena, value));
    } else if (depth < DEEPEST_COPY && json_kind(value) == JSON_ARRAY) {
        for (JsonCursor at = json_each(value); json_next(&at);)
            add_text(out, at.value, depth + 1);
    } else if (depth < DEEPEST_COPY && json_kind(value) == JSON_OBJECT) {
        json_pick(value, "stdout stderr text content file output result", parts);
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            add_text(out, parts[i], depth + 1);
    }
}

Str result_text(Arena *arena, Json output)
{
    Buf out = buf_new(arena);
    add_text(&out, output, 0);
    return out.len || json_kind(output) == JSON_STRING ? buf_str(&out) : json_source(output);
}

bool result_ends_in_failure(Json text, Str label)
{
    enum { TRAILER = 160 };
    Str rest = json_raw_string(text);
    rest = str_skip(rest, rest.len > TRAILER ? rest.len - TRAILER : 0);
    bool failed = false;
    for (size_t at; (at = str_find(rest, label)) != STR_NOT_FOUND;) {
        rest = str_skip(rest, at + label.len);
        failed = rest.len && is_digit(rest.ptr[0]) && rest.ptr[0] != '0';
    }
    return failed;
}

ToolResult tool_result_from(Arena *arena, Host host, const ToolCall *call, Json response)
{
    enum { IS_ERROR, INTERRUPTED, AGENT, FIELDS };
    Json field[FIELDS];
    json_pick(response, "isError interrupted agentId", field);
    ToolResult result = {.status = json_is_true(field[IS_ERROR]) ? RESULT_ERROR : RESULT_OK,
                         .output = response,
                         .duration_ms = -1};
    if (str_in(call->tool, "Agent Task Skill"))
        result.spawned_agent = json_string(arena, field[AGENT]);
    if (host && host->tools.read_result)
        host->tools.read_result(arena, call, &result);
    if (json_is_true(field[INTERRUPTED]))
        result.status = RESULT_INTERRUPTED;
    result.output = result_lean(arena, call, result.output);
    return result;
}
