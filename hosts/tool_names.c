/* Each host's names for tools and their fields, turned into Claude Code's. */
#include "base/json/json_write.h"
#include "base/text/text.h"
#include "hosts/tools.h"

/* A table is words of the form `theirs=ours`. */
static const char *tool_table(Host host)
{
    switch (host) {
    case HOST_CODEX:
        return "exec_command=Bash shell=Bash shell_command=Bash local_shell=Bash "
               "container.exec=Bash view_image=Read web_search=WebSearch spawn_agent=Agent "
               "collaborationspawn_agent=Agent";
    case HOST_GEMINI:
        return "run_shell_command=Bash read_file=Read read_many_files=Read write_file=Write "
               "replace=Edit glob=Glob grep_search=Grep search_file_content=Grep "
               "list_directory=LS web_fetch=WebFetch google_web_search=WebSearch "
               "invoke_agent=Agent delegate_to_agent=Agent write_todos=TodoWrite";
    case HOST_COPILOT:
        return "bash=Bash powershell=PowerShell view=Read create=Write edit=Edit str_replace=Edit "
               "str_replace_editor=Edit glob=Glob grep=Grep rg=Grep web_fetch=WebFetch "
               "web_search=WebSearch task=Agent ask_user=AskUserQuestion update_todo=TodoWrite";
    case HOST_CURSOR: return "Shell=Bash Task=Agent StrReplace=Edit";
    default: return "";
    }
}

static const char *field_table(Host host, Str tool)
{
    if (host == HOST_CLAUDE || host == HOST_UNKNOWN)
        return "";
    if (str_is(tool, "Bash"))
        return host == HOST_CODEX ? "cmd=command" : "";
    if (str_in(tool, "Read Write Edit Delete"))
        return "path=file_path absolute_path=file_path file_text=content contents=content "
               "old_str=old_string new_str=new_string";
    if (str_in(tool, "Glob Grep LS"))
        return "dir_path=path";
    if (str_is(tool, "Agent"))
        return "agent_type=subagent_type agent_name=subagent_type message=prompt";
    return "";
}

/* Empty if the table does not have the name. */
static Str translate(const char *table, Str name)
{
    for (Str rest = str_from(table), word; str_next(&rest, ' ', &word);)
        if (name.len && str_eat(&word, name) && str_eat(&word, STR("=")))
            return word;
    return STR("");
}

Str tool_mcp_name(Arena *arena, Str server, Str tool)
{
    return arena_format(arena, "mcp__%.*s__%.*s", STR_ARG(server), STR_ARG(tool));
}

/* Copilot joins server and tool with a hyphen, which either may hold. Tools are mostly named with
 * underscores, so the hyphen before the first of those is the likeliest joint. */
static size_t copilot_joint(Str name)
{
    size_t underscore = str_find_char(name, '_');
    size_t before = str_find_last_char(str_take(name, underscore), '-');
    return underscore != STR_NOT_FOUND && before != STR_NOT_FOUND ? before
                                                                  : str_find_char(name, '-');
}

static Str neutral_name(Arena *arena, Host host, Str name, Json input)
{
    if (host == HOST_COPILOT && str_in(name, "str_replace_editor Edit")) {
        Str action = translate("view=Read create=Write", json_get_string(arena, input, "command"));
        if (action.len && !json_exists(json_get(input, "new_str")))
            return action;
    }
    Str known = translate(tool_table(host), name), rest = name;
    if (known.len || str_starts(name, STR("mcp__")))
        return known.len ? arena_copy(arena, known) : name;
    size_t joint = STR_NOT_FOUND;
    if (host == HOST_GEMINI && str_eat(&rest, STR("mcp_")))
        joint = str_find_char(rest, '_');
    else if (host == HOST_COPILOT)
        joint = copilot_joint(name);
    else if (host == HOST_CURSOR && str_eat(&rest, STR("MCP:")))
        return tool_mcp_name(arena, STR("unknown"), rest);
    if (joint == STR_NOT_FOUND)
        return name;
    return tool_mcp_name(arena, str_take(rest, joint), str_skip(rest, joint + 1));
}

/* Some hosts let fields through that the tool ignores. One that bears a translated name must not
 * stand in for the real one, so it is kept under a name of its own. */
static Json rename_fields(Arena *arena, const char *table, Json input)
{
    StrList taken = {0}, sources = {0};
    for (JsonCursor at = json_each(*table ? input : (Json){0}); json_next(&at);) {
        Str key = json_string(arena, at.key), ours = translate(table, key);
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
            key = translate(table, key);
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

/* A list of arguments as shell text; `bash -lc TEXT` is just its text. */
static Str command_line(Arena *arena, Json arguments)
{
    if (json_count(arguments) == 3 && str_in(json_raw_string(json_at(arguments, "1")), "-c -lc") &&
        str_in(json_raw_string(json_at(arguments, "0")), "bash sh zsh /bin/bash /bin/sh /bin/zsh"))
        return json_string(arena, json_at(arguments, "2"));
    Buf line = buf_new(arena);
    for (JsonCursor at = json_each(arguments); json_next(&at);) {
        if (line.len)
            buf_add_char(&line, ' ');
        buf_add(&line, text_shell_quote(arena, json_string(arena, at.value)));
    }
    return buf_str(&line);
}

static Json with_command_line(Arena *arena, Json input)
{
    Json arguments = json_get(input, "command");
    if (json_kind(arguments) != JSON_ARRAY)
        return input;
    Buf out = buf_new(arena);
    buf_add(&out, str_between(input.ptr, arguments.ptr));
    json_quote(&out, command_line(arena, arguments));
    buf_add(&out, str_between(arguments.ptr + arguments.len, input.ptr + input.len));
    return json_written(&out);
}

ToolCall tool_call_from(Arena *arena, Host host, Str host_tool, Json input)
{
    ToolCall call = {.host_tool = host_tool, .input = as_object(arena, input)};
    call.tool = neutral_name(arena, host, host_tool, call.input);
    call.input = rename_fields(arena, field_table(host, call.tool), call.input);
    if (str_in(host_tool, "apply_patch ApplyPatch") ||
        (host == HOST_COPILOT && str_in(host_tool, "Edit Write")))
        read_patch(arena, &call);
    else if (host == HOST_CODEX && str_is(call.tool, "Bash"))
        call.input = with_command_line(arena, call.input);
    return call;
}
