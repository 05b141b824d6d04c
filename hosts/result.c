#include "hosts/result.h"

#include "base/hash.h"
#include "base/json_write.h"

/* Hosts put their copies near the top; the bound keeps the walk linear. */
enum { DEEPEST_COPY = 6, SHORTEST_ECHO = 128, MOST_ECHOES = 8 };

#define FILE_COPIES                                                                                \
    "originalFile original_file updated_file originalFileContents originalContent newContent "     \
    "fileDiff structuredPatch gitDiff"

typedef struct {
    Buf out;
    bool own_tool; /* the host's, so that its field names mean what we know them to */
    Json echoes[MOST_ECHOES];
    size_t echo_count;
} Trimmer;

Json result_digest(Arena *arena, Json value)
{
    Str bytes = json_kind(value) == JSON_STRING ? json_string(arena, value) : json_source(value);
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    json_put_int(&out, "bytes", (int64_t)bytes.len);
    json_put_text(&out, "sha256", sha256_hex(bytes).text);
    json_close_object(&out);
    return json_written(&out);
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
    Buf *out = &trimmer->out;
    JsonKind kind = json_kind(value);
    if ((kind != JSON_OBJECT && kind != JSON_ARRAY) || depth == DEEPEST_COPY) {
        json_put_raw(out, NULL, value);
        return;
    }
    (kind == JSON_OBJECT ? json_open_object : json_open_array)(out, NULL);
    for (JsonCursor at = json_each(value); json_next(&at);) {
        if (at.in_object)
            json_put_key(out, json_string(out->arena, at.key));
        if (at.in_object && is_bulk(trimmer, value, &at))
            json_put_raw(out, NULL, result_digest(out->arena, at.value));
        else
            trim(trimmer, at.value, depth + 1);
    }
    (kind == JSON_OBJECT ? json_close_object : json_close_array)(out);
}

Json result_lean(Arena *arena, const ToolCall *call, Json value)
{
    if (json_kind(value) != JSON_OBJECT && json_kind(value) != JSON_ARRAY)
        return value;
    Trimmer trimmer = {.out = buf_new(arena),
                       .own_tool = !call || !str_starts(call->tool, STR("mcp__"))};
    for (JsonCursor at = json_each(call ? call->input : (Json){0}); json_next(&at);)
        if (at.value.len >= SHORTEST_ECHO && trimmer.echo_count < MOST_ECHOES)
            trimmer.echoes[trimmer.echo_count++] = at.value;
    trim(&trimmer, value, 0);
    return json_written(&trimmer.out);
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

/* Whether the last `label` near the end of the text is followed by a status other than 0. */
static bool ends_in_failure(Json text, Str label)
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

/* Codex's transcripts put a few lines of bookkeeping before a command's output. */
static Json without_codex_header(Arena *arena, Json response, int64_t *exit_code)
{
    enum { LONGEST_HEADER = 256 };
    const Str mark = STR("\\nOutput:\\n");
    Str text = json_raw_string(response);
    size_t end = str_find(str_take(text, LONGEST_HEADER), mark);
    if (end == STR_NOT_FOUND || !str_contains(str_take(text, end), STR("Wall time: ")) ||
        !str_in(str_take(text, str_find_char(text, ' ')), "Chunk Exit Wall"))
        return response;
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    Str rest = json_string(arena, response), line;
    while (str_next(&rest, '\n', &line) && !str_is(line, "Output:"))
        if (str_eat(&line, STR("Exit code: ")) || str_eat(&line, STR("Process exited with code ")))
            str_to_int(line, exit_code);
        else if (str_starts(line, STR("Process running")))
            json_put_str(&out, "state", line);
    json_put_str(&out, "stdout", rest);
    if (*exit_code >= 0)
        json_put_int(&out, "exit_code", *exit_code);
    json_close_object(&out);
    return json_written(&out);
}

static Json without_gemini_tags(Arena *arena, Json response)
{
    const Str closing = STR("\n</untrusted_context>");
    Str text = json_string(arena, response);
    if (!str_eat(&text, STR("<untrusted_context>\n")) || !str_ends(text, closing))
        return response;
    str_eat(&text, STR("Output: "));
    Buf out = buf_new(arena);
    json_quote(&out, str_take(text, text.len - closing.len));
    return json_written(&out);
}

static Json either(Json first, Json second)
{
    return json_exists(first) ? first : second;
}

ToolResult tool_result_from(Arena *arena, Host host, const ToolCall *call, Json response)
{
    enum { IS_ERROR, INTERRUPTED, AGENT, SEEN, ERROR, TEXT, TEXT_2, TYPE, TYPE_2, FIELDS };
    Json field[FIELDS];
    json_pick(response,
              "isError interrupted agentId llmContent error textResultForLlm text_result_for_llm "
              "resultType result_type",
              field);
    ToolResult result = {.duration_ms = -1};
    bool shell = str_is(call->tool, "Bash"), failed = json_is_true(field[IS_ERROR]);
    if (host == HOST_GEMINI) {
        response = either(field[SEEN], response);
        failed |= json_kind(field[ERROR]) == JSON_OBJECT ||
                  (shell && ends_in_failure(response, STR("\\nExit Code: ")));
        response = shell ? without_gemini_tags(arena, response) : response;
    } else if (host == HOST_CODEX) {
        int64_t exit_code = -1;
        response = without_codex_header(arena, response, &exit_code);
        failed |= exit_code > 0;
        result.status_untold = shell && exit_code < 0;
    } else if (host == HOST_COPILOT) {
        Json type = either(field[TYPE], field[TYPE_2]);
        response = either(field[TEXT], either(field[TEXT_2], response));
        failed |= (json_exists(type) && !json_is(type, "success")) ||
                  (shell && ends_in_failure(response, STR(" with exit code ")));
    }

    result.status = json_is_true(field[INTERRUPTED]) ? RESULT_INTERRUPTED
                    : failed                         ? RESULT_ERROR
                                                     : RESULT_OK;
    if (str_in(call->tool, "Agent Task Skill"))
        result.spawned_agent = json_string(arena, field[AGENT]);
    result.output = result_lean(arena, call, response);
    return result;
}
