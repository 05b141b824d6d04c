/* The agent in VS Code, from its documentation and its source. It runs the hooks of Claude Code and
 * Copilot CLI too, and they run the file that we write for it. */
#include "base/system/places.h"
#include "base/text/text.h"
#include "hosts/payload.h"
#include "hosts/reply.h"
#include "hosts/tools.h"

extern const struct HostSettings vscode_settings;

/* The names in camel case are those of its documentation. */
#define TOOLS                                                                                      \
    "run_in_terminal=Bash runTerminalCommand=Bash create_and_run_task=Bash read_file=Read "        \
    "view_image=Read create_file=Write createFile=Write replace_string_in_file=Edit "              \
    "insert_edit_into_file=Edit editFiles=Edit multi_replace_string_in_file=MultiEdit "            \
    "edit_notebook_file=NotebookEdit deleteFile=Delete list_dir=LS file_search=Glob "              \
    "grep_search=Grep fetch_webpage=WebFetch runSubagent=Agent manage_todo_list=TodoWrite"

static const HostEvent events[] = {
    {"PreToolUse", .kind = EVENT_CALL},
    {"PostToolUse", .kind = EVENT_RESULT},
    {"Stop", .kind = EVENT_STOP},
    {"SubagentStart", .kind = EVENT_AGENT_START},
    {"SubagentStop", .kind = EVENT_AGENT_STOP},
    {"SessionStart", .kind = EVENT_SESSION_START},
    {"UserPromptSubmit", .kind = EVENT_PROMPT},
    {"PreCompact", .kind = EVENT_COMPACT},
    {.name = ""},
};

/* Its payloads are the neutral ones with a time added, no mode, and tools of its own. */
static Likeness recognise(const Payload *payload)
{
    Str transcript = payload_raw(payload, "transcript_path"),
        tool = payload_raw(payload, "tool_name");
    if (payload_has(payload, "hookEventName") || str_contains(transcript, STR("copilot-chat/")))
        return LIKE_BY_PATH;
    if (str_is(tool, "run_in_terminal") ||
        (words_rename(TOOLS, tool).len &&
         json_exists(json_get(payload_get(payload, "tool_input"), "filePath"))))
        return LIKE_IN_WORDS;
    if (!payload_raw(payload, "timestamp").len || !payload_has(payload, "hook_event_name") ||
        payload_has(payload, "permission_mode") || environment("COPILOT_PROJECT_DIR").len)
        return LIKE_NOT;
    bool own_call = tool.len && is_lower(tool.ptr[0]) && payload_has(payload, "tool_use_id");
    return own_call || (!tool.len && !transcript.len) ? LIKE_IN_SHAPE : LIKE_NOT;
}

/* Calls look alike in every agent. */
static void read_event(Arena *arena, const Payload *payload, Event *event)
{
    (void)arena;
    if ((event->kind == EVENT_CALL || event->kind == EVENT_RESULT) &&
        !payload_has(payload, "agent_id"))
        event->agent = STR("unknown");
}

/* The tools take a file: address for a path. */
static Str path_of(Arena *arena, Str address)
{
    if (!str_eat_nocase(&address, STR("file://")))
        return address;
    Buf path = buf_new(arena);
    for (size_t i = str_take(address, str_find_char(address, '/')).len; i < address.len; i++) {
        const char *at = address.ptr + i;
        bool escaped =
            *at == '%' && i + 2 < address.len && hex_value(at[1]) >= 0 && hex_value(at[2]) >= 0;
        buf_add_char(&path, (char)(escaped ? hex_value(at[1]) * 16 + hex_value(at[2]) : *at));
        i += escaped ? 2 : 0;
    }
    return buf_str(&path);
}

/* Copies an input, or one of its edits, with plain paths and the neutral names. */
static void put_fields(Buf *out, const ToolCall *call, Json fields, bool in_edit)
{
    for (JsonCursor at = json_each(fields); json_next(&at);) {
        json_put_key(out, json_string(out->arena, at.key));
        if ((json_is(at.key, "file_path") || json_is(at.key, "notebook_path")) &&
            json_kind(at.value) == JSON_STRING) {
            json_put_str(out, NULL, path_of(out->arena, json_string(out->arena, at.value)));
        } else if (json_is(at.key, "edits") && json_kind(at.value) == JSON_ARRAY && !in_edit) {
            json_open_array(out, NULL);
            for (JsonCursor edit = json_each(at.value); json_next(&edit);) {
                json_open_object(out, NULL);
                if (json_kind(edit.value) == JSON_OBJECT)
                    put_fields(out, call, tool_rename_fields(out->arena, call, edit.value), true);
                json_close_object(out);
            }
            json_close_array(out);
        } else {
            json_put_raw(out, NULL, at.value);
        }
    }
}

/* A task is a command line and further words for it. */
static void put_task(Buf *out, Json task)
{
    Arena *arena = out->arena;
    Buf line = buf_new(arena);
    buf_add(&line, json_get_string(arena, task, "command"));
    for (JsonCursor at = json_each(json_get(task, "args")); json_next(&at);) {
        buf_add_char(&line, ' ');
        buf_add(&line, text_shell_quote(arena, json_string(arena, at.value)));
    }
    json_put_str(out, "command", buf_str(&line));
    json_put_raw(out, "task", task);
}

static void read_call(Arena *arena, ToolCall *call)
{
    Str rest = call->tool;
    if (str_eat(&rest, STR("mcp_")) && !str_starts(rest, STR("_")) && str_has_char(rest, '_'))
        call->tool = tool_mcp_split(arena, rest, str_find_char(rest, '_'));
    if (!words_rename(TOOLS, call->host_tool).len)
        return;
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    if (str_is(call->host_tool, "create_and_run_task")) {
        put_task(&out, json_get(call->input, "task"));
        json_put_raw(&out, "workspaceFolder", json_get(call->input, "workspaceFolder"));
    } else {
        put_fields(&out, call, call->input, false);
    }
    json_close_object(&out);
    call->input = json_written(&out);
}

/* It goes on from a stop only if told so in JSON, and in another place for a sub-agent's. */
static int put_reply(Buf *out, const Event *event, const Reply *reply)
{
    if (reply->kind != REPLY_BLOCK || !event_is_stop(event))
        return reply_put_neutral(out, event, reply);
    if (event->kind == EVENT_STOP) {
        json_open_object(out, "hookSpecificOutput");
        json_put_text(out, "hookEventName", "Stop");
    }
    json_put_text(out, "decision", "block");
    json_put_str(out, "reason", reply->reason);
    if (event->kind == EVENT_STOP)
        json_close_object(out);
    return 0;
}

const HostProfile host_vscode = {
    .name = "vscode",
    .title = "VS Code",
    .abilities = HOST_TELLS_BEFORE | HOST_TELLS_AFTER | HOST_TELLS_AT_PROMPTS | HOST_SHOWS_LINE,
    .borrows = "claude copilot",
    .events = events,
    .members = "sessionId=session_id hookEventName=hook_event_name",
    .recognise = recognise,
    .read_event = read_event,
    .tools = {.names = TOOLS,
              .fields = "Read,Write,Edit,MultiEdit,Delete:filePath=file_path Edit:files=paths "
                        "Edit,MultiEdit:oldString=old_string Edit,MultiEdit:newString=new_string "
                        "Edit:code=new_string MultiEdit:replacements=edits "
                        "NotebookEdit:filePath=notebook_path NotebookEdit:newCode=new_source "
                        "Glob,Grep:query=pattern Agent:agentName=subagent_type",
              .commands = "send_to_terminal=command",
              .folders = "create_and_run_task=workspaceFolder",
              .read_call = read_call},
    .put_reply = put_reply,
    .settings = &vscode_settings,
};
