/* A host's names for a tool and its fields, turned into the neutral ones. */
#include "hosts/tools.h"

Str tool_mcp_name(Arena *arena, Str server, Str tool)
{
    return arena_format(arena, "mcp__%.*s__%.*s", STR_ARG(server), STR_ARG(tool));
}

Str tool_mcp_split(Arena *arena, Str name, size_t joint)
{
    return tool_mcp_name(arena, str_take(name, joint), str_skip(name, joint + 1));
}

/* Our name for a field of the call's tool; empty if the host's is ours already. */
static Str field_name(const ToolCall *call, Str key)
{
    for (Str rest = str_from(call->host->tools.fields), word, tools; str_next(&rest, ' ', &word);)
        if (str_next(&word, ':', &tools) && key.len && str_eat(&word, key) &&
            str_eat(&word, STR("=")))
            for (Str tool; str_next(&tools, ',', &tool);)
                if (str_eq(tool, call->tool))
                    return word;
    return STR("");
}

/* Some hosts let fields through that the tool ignores. One that bears a translated name must not
 * stand in for the real one, so it is kept under a name of its own. */
Json tool_rename_fields(Arena *arena, const ToolCall *call, Json input)
{
    StrList taken = {0}, sources = {0};
    for (JsonCursor at = json_each(call->host->tools.fields ? input : (Json){0}); json_next(&at);) {
        Str key = json_string(arena, at.key), ours = field_name(call, key);
        if (ours.len && !str_list_has(&taken, ours)) {
            str_list_add(arena, &taken, ours);
            str_list_add(arena, &sources, key);
        }
    }
    if (!taken.count)
        return input;
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    for (JsonCursor at = json_each(input); json_next(&at);) {
        Str key = json_string(arena, at.key);
        if (str_list_has(&sources, key))
            key = field_name(call, key);
        else if (str_list_has(&taken, key))
            key = arena_format(arena, "shadowed_%.*s", STR_ARG(key));
        json_put_key(&out, key);
        json_put_raw(&out, NULL, at.value);
    }
    json_close_object(&out);
    return json_written(&out);
}

static Json as_object(Arena *arena, Json input)
{
    Json inner;
    if (json_kind(input) == JSON_OBJECT)
        return input;
    if (json_kind(input) == JSON_MISSING || json_kind(input) == JSON_NULL)
        return JSON_LITERAL("{}");
    if (json_parse(json_string(arena, input), &inner, NULL) && json_kind(inner) == JSON_OBJECT)
        return inner;
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    json_put_raw(&out, "input", input);
    json_close_object(&out);
    return json_written(&out);
}

/* Turns the call into a Write or an Edit if one of its fields is a patch. */
static void read_patch(Arena *arena, ToolCall *call)
{
    Json texts[3], patch = {0};
    ToolFiles files = {0};
    json_pick(call->input, "command input patch", texts);
    for (size_t i = 0; i < COUNT_OF(texts) && !files.count; i++) {
        patch = texts[i];
        files = patch_files(arena, json_string(arena, patch));
    }
    if (!files.count)
        return;
    call->tool = STR("Write");
    for (size_t i = 0; i < files.count; i++)
        if (!files.items[i].whole)
            call->tool = STR("Edit");
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    json_put_str(&out, "file_path", files.items[0].path);
    json_put_raw(&out, "patch", patch);
    for (JsonCursor at = json_each(call->input); json_next(&at);) {
        Str key = json_string(arena, at.key);
        if (at.value.ptr == patch.ptr)
            continue;
        bool taken = str_in(key, "file_path patch");
        json_put_key(&out, taken ? arena_format(arena, "shadowed_%.*s", STR_ARG(key)) : key);
        json_put_raw(&out, NULL, at.value);
    }
    json_close_object(&out);
    call->input = json_written(&out);
}

ToolCall tool_call_from(Arena *arena, Host host, Str host_tool, Json input)
{
    host = host ? host : host_neutral();
    Str known = words_rename(host->tools.names, host_tool);
    ToolCall call = {.host = host,
                     .tool = known.len ? arena_copy(arena, known) : host_tool,
                     .host_tool = host_tool,
                     .input = as_object(arena, input)};
    call.input = tool_rename_fields(arena, &call, call.input);
    if (host->tools.read_call)
        host->tools.read_call(arena, &call);
    if (str_in(host_tool, "apply_patch ApplyPatch") || words_have(host->tools.patches, host_tool))
        read_patch(arena, &call);
    return call;
}
