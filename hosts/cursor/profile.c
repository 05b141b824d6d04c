/* Cursor, from its documentation and its users' reports. */
#include "hosts/payload.h"
#include "hosts/reply.h"
#include "hosts/tools.h"

extern const struct HostSettings cursor_settings;

static const HostEvent events[] = {
    {"preToolUse", .kind = EVENT_CALL},
    {"postToolUse", .kind = EVENT_RESULT},
    {"postToolUseFailure", .kind = EVENT_RESULT},
    {"stop", .kind = EVENT_STOP},
    {"subagentStart", .kind = EVENT_AGENT_START},
    {"subagentStop", .kind = EVENT_AGENT_STOP},
    {"sessionStart", .kind = EVENT_SESSION_START},
    {"sessionEnd", .kind = EVENT_SESSION_END},
    {"beforeSubmitPrompt", .kind = EVENT_PROMPT},
    {"preCompact", .kind = EVENT_COMPACT},
    {"beforeShellExecution", .kind = EVENT_CALL, .unwanted = true},
    {"beforeMCPExecution", .kind = EVENT_CALL, .unwanted = true},
    {"beforeReadFile", .kind = EVENT_CALL, .unwanted = true},
    {"beforeTabFileRead", .kind = EVENT_CALL, .unwanted = true},
    {"afterShellExecution", .kind = EVENT_RESULT, .unwanted = true},
    {"afterMCPExecution", .kind = EVENT_RESULT, .unwanted = true},
    {"afterFileEdit", .kind = EVENT_RESULT, .unwanted = true},
    {.name = ""},
};

static Likeness recognise(const Payload *payload)
{
    Str event = payload_raw(payload, "hook_event_name");
    return payload_has(payload, "cursor_version") || (payload_has(payload, "conversation_id") &&
                                                      (payload_has(payload, "workspace_roots") ||
                                                       (event.len && is_lower(event.ptr[0]))))
               ? LIKE_BY_NAME
               : LIKE_NOT;
}

/* The events for one kind of tool put the input's fields at the top. */
static void read_bare_call(Arena *arena, const Payload *payload, Event *event)
{
    Buf input = buf_new(arena);
    json_open_object(&input, NULL);
    json_put_raw(&input, "command", payload_get(payload, "command"));
    json_put_raw(&input, "file_path", payload_get(payload, "file_path"));
    json_put_raw(&input, "edits", payload_get(payload, "edits"));
    json_close_object(&input);
    Str tool = payload_has(payload, "command") ? STR("Shell")
               : payload_has(payload, "edits") ? STR("MultiEdit")
                                               : STR("Read");
    event->call = tool_call_from(arena, event->host, tool, json_written(&input));
}

static void read_event(Arena *arena, const Payload *payload, Event *event)
{
    bool has_call = event->kind == EVENT_CALL || event->kind == EVENT_RESULT;
    if (payload_has(payload, "parent_conversation_id"))
        event->session = payload_text(arena, payload, "parent_conversation_id");
    else if (payload_has(payload, "conversation_id"))
        event->session = payload_text(arena, payload, "conversation_id");
    if (has_call && !payload_has(payload, "agent_id"))
        event->agent = STR("unknown");
    if (has_call && !event->call.tool.len &&
        (payload_has(payload, "command") || payload_has(payload, "file_path")))
        read_bare_call(arena, payload, event);
    else if (str_ends(event->host_event, STR("MCPExecution")) && event->call.tool.len)
        event->call.tool = tool_mcp_name(arena,
                                         payload_has(payload, "mcp_server_name")
                                             ? payload_text(arena, payload, "mcp_server_name")
                                             : STR("unknown"),
                                         event->call.host_tool);
    event->continued |= json_int(payload_get(payload, "loop_count"), 0) > 0;
    if (event->kind == EVENT_STOP && str_in(event->cause, "aborted error"))
        event->kind = str_is(event->cause, "error") ? EVENT_STOP_FAILURE : EVENT_INTERRUPT;
}

static void read_call(Arena *arena, ToolCall *call)
{
    Str tool = call->tool;
    if (str_eat(&tool, STR("MCP:")))
        call->tool = tool_mcp_name(arena, STR("unknown"), tool);
}

/* An output is JSON in a string. */
static void read_result(Arena *arena, const ToolCall *call, ToolResult *result)
{
    (void)call;
    Json inner;
    if (json_parse(json_string(arena, result->output), &inner, NULL))
        result->output = inner;
    if (json_is_true(json_get(result->output, "isError")))
        result->status = RESULT_ERROR;
}

/* The editor takes silence from a hook that could object for a failure. It goes on from a stop
 * only if told so in JSON. */
static int put_reply(Buf *out, const Event *event, const Reply *reply)
{
    if (reply->kind != REPLY_BLOCK) {
        if (event->kind == EVENT_CALL || event->kind == EVENT_AGENT_START)
            json_put_text(out, "permission", "allow");
        if (event->kind == EVENT_PROMPT)
            json_put_bool(out, "continue", true);
        json_put_some(out, "additional_context", reply->context);
        return 0;
    }
    if (event_is_stop(event)) {
        json_put_str(out, "followup_message", reply->reason);
        return 0;
    }
    json_put_text(out, "permission", "deny");
    json_put_str(out, "user_message", reply->reason);
    json_put_str(out, "agent_message", reply->reason);
    return STATUS_BLOCK;
}

const HostProfile host_cursor = {
    .name = "cursor",
    .title = "Cursor",
    .programs = "cursor-agent",
    .abilities = HOST_TELLS_AFTER,
    .variables.project = "CLAUDE_PROJECT_DIR CURSOR_PROJECT_DIR",
    .borrows = "claude",
    .events = events,
    .members = "tool_call_id=tool_use_id tool_output=tool_response result_json=tool_response "
               "output=tool_response duration=duration_ms subagent_id=agent_id "
               "subagent_type=agent_type cursor_version=host_version error_message=error "
               "summary=last_assistant_message status=reason",
    .recognise = recognise,
    .read_event = read_event,
    .tools = {.names = "Shell=Bash Task=Agent StrReplace=Edit",
              .fields = "Read,Write,Edit,Delete:path=file_path Write:contents=content",
              .folders = "Shell=working_directory Shell=cwd",
              .read_call = read_call,
              .read_result = read_result},
    .put_reply = put_reply,
    .settings = &cursor_settings,
};
