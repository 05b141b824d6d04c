#include "hosts/payload.h"

#include "base/system/path.h"
#include "base/system/places.h"

#define MEMBER(field, names)                                                                       \
    {                                                                                              \
        offsetof(Payload, field), names                                                            \
    }

static const struct {
    unsigned short offset;
    char names[66];
} members[] = {
    MEMBER(session, "session_id sessionId"),
    MEMBER(transcript, "transcript_path transcriptPath"),
    MEMBER(cwd, "cwd"),
    MEMBER(event, "hook_event_name hookName"),
    MEMBER(tool, "tool_name toolName"),
    MEMBER(input, "tool_input toolArgs toolInput"),
    MEMBER(call, "tool_use_id tool_call_id"),
    MEMBER(permission_mode, "permission_mode"),
    MEMBER(model, "model"),
    MEMBER(response, "tool_response tool_result toolResult tool_output result_json"),
    MEMBER(duration, "duration_ms duration"),
    MEMBER(agent, "agent_id agentId subagent_id"),
    MEMBER(agent_type, "agent_type agentType subagent_type"),
    MEMBER(parent_agent, "parent_agent_id parentAgentId"),
    MEMBER(agent_transcript, "agent_transcript_path"),
    MEMBER(timestamp, "timestamp"),
    MEMBER(turn, "turn_id"),
    MEMBER(conversation, "conversation_id"),
    MEMBER(parent_conversation, "parent_conversation_id"),
    MEMBER(workspace_roots, "workspace_roots"),
    MEMBER(cursor_version, "cursor_version"),
    MEMBER(error, "error error_message"),
    MEMBER(interrupted, "is_interrupt"),
    MEMBER(mcp_context, "mcp_context"),
    MEMBER(command, "command"),
    MEMBER(file_path, "file_path"),
    MEMBER(edits, "edits"),
    MEMBER(prompt, "prompt"),
    MEMBER(message, "last_assistant_message prompt_response response summary"),
    MEMBER(source, "source"),
    MEMBER(reason, "reason status"),
    MEMBER(trigger, "trigger"),
    MEMBER(stop_reason, "stop_reason stopReason"),
    MEMBER(continued, "stop_hook_active"),
    MEMBER(loop_count, "loop_count"),
};

Payload payload_read(Json object)
{
    Payload payload = {0};
    Arena scratch = {0};
    for (JsonCursor at = json_each(object); json_next(&at);) {
        Str key = json_string(&scratch, at.key);
        payload.camel_case |= str_in(key, "sessionId toolArgs");
        for (size_t i = 0; i < COUNT_OF(members); i++) {
            if (!str_in(key, members[i].names))
                continue;
            Json *field = (Json *)((char *)&payload + members[i].offset);
            if (!json_exists(*field) && json_kind(at.value) != JSON_NULL)
                *field = at.value;
            break;
        }
    }
    arena_free(&scratch);
    return payload;
}

/* Copilot's second dialect is Claude Code's with a time added, and with no call id or mode. */
static bool is_copilot(const Payload *payload, Str transcript)
{
    if (payload->camel_case || str_contains(transcript, STR("/session-state/")))
        return true;
    if (json_raw_string(payload->timestamp).len != STR("2026-12-25T08:47:52.280Z").len)
        return false;
    return environment("COPILOT_PROJECT_DIR").len ||
           (json_exists(payload->event) && json_exists(payload->cwd) && !transcript.len &&
            !json_exists(payload->call) && !json_exists(payload->permission_mode));
}

Host payload_host(const Payload *payload)
{
    Str event = json_raw_string(payload->event), transcript = json_raw_string(payload->transcript);
    if (json_exists(payload->cursor_version) ||
        (json_exists(payload->conversation) &&
         (json_exists(payload->workspace_roots) || (event.len && is_lower(event.ptr[0])))))
        return HOST_CURSOR;
    if (str_contains(transcript, STR("/.claude/projects/")))
        return HOST_CLAUDE;
    if (str_in(event, "BeforeTool AfterTool BeforeAgent AfterAgent PreCompress") ||
        (json_exists(payload->timestamp) &&
         (str_is(path_name(path_parent(transcript)), "chats") ||
          json_is_str(payload->session, environment("GEMINI_SESSION_ID")))))
        return HOST_GEMINI;
    if (str_starts(path_name(transcript), STR("rollout-")) ||
        (json_exists(payload->turn) && !str_is(event, "MessageDisplay")))
        return HOST_CODEX;
    return is_copilot(payload, transcript) ? HOST_COPILOT : HOST_CLAUDE;
}

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): the long rows are wrapped. */
static const char event_names[][112] = {
    [EVENT_NOISE] = "MessageDisplay PostToolBatch BeforeModel AfterModel BeforeToolSelection",
    [EVENT_CALL] = "PreToolUse PreSkillShellCommand BeforeTool beforeShellExecution "
                   "beforeMCPExecution beforeReadFile",
    [EVENT_RESULT] = "PostToolUse PostToolUseFailure AfterTool afterShellExecution "
                     "afterMCPExecution afterFileEdit",
    [EVENT_PERMISSION] = "PermissionRequest PermissionDenied",
    [EVENT_STOP] = "Stop AfterAgent agentStop",
    [EVENT_STOP_FAILURE] = "StopFailure ErrorOccurred",
    [EVENT_INTERRUPT] = "Interrupt",
    [EVENT_AGENT_START] = "SubagentStart",
    [EVENT_AGENT_STOP] = "SubagentStop",
    [EVENT_SESSION_START] = "SessionStart",
    [EVENT_SESSION_END] = "SessionEnd",
    [EVENT_PROMPT] = "UserPromptSubmit UserPromptSubmitted BeforeAgent beforeSubmitPrompt",
    [EVENT_COMPACT] = "PreCompact PreCompress",
    [EVENT_CONFIG_CHANGE] = "ConfigChange",
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

static EventKind kind_by_name(Str name)
{
    for (size_t kind = EVENT_NOISE; kind < COUNT_OF(event_names); kind++)
        for (Str rest = str_from(event_names[kind]), word; str_next(&rest, ' ', &word);)
            if (str_eq_nocase(word, name))
                return (EventKind)kind;
    return EVENT_OTHER;
}

static EventKind kind_by_members(const Payload *payload, Hook hook)
{
    bool stops = json_exists(payload->continued) || json_exists(payload->stop_reason) ||
                 json_exists(payload->message) || json_exists(payload->agent_transcript);
    if (json_exists(payload->tool))
        return EVENT_RESULT;
    if (hook == HOOK_SUBAGENT)
        return stops ? EVENT_AGENT_STOP : EVENT_AGENT_START;
    if (hook == HOOK_STOP)
        return json_exists(payload->error) ? EVENT_STOP_FAILURE : EVENT_STOP;
    if (hook != HOOK_SESSION)
        return EVENT_OTHER;
    if (json_exists(payload->prompt))
        return EVENT_PROMPT;
    if (json_exists(payload->file_path))
        return EVENT_CONFIG_CHANGE;
    if (json_exists(payload->trigger))
        return EVENT_COMPACT;
    return json_exists(payload->reason) ? EVENT_SESSION_END : EVENT_SESSION_START;
}

EventKind payload_kind(const Payload *payload, Hook hook)
{
    Str name = json_raw_string(payload->event);
    if (hook == HOOK_PRE &&
        (json_exists(payload->tool) || json_exists(payload->input) || !name.len))
        return EVENT_CALL;
    return name.len ? kind_by_name(name) : kind_by_members(payload, hook);
}
