/* Copilot CLI. The spelling of an event's name in its settings picks one of two dialects. */
#include <unistd.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "hosts/payload.h"
#include "hosts/reply.h"
#include "hosts/result.h"
#include "hosts/settings.h"
#include "hosts/tools.h"

extern const HostSettings copilot_settings;
extern const struct HostTranscripts copilot_transcripts;

static const HostEvent events[] = {
    {"preToolUse", .kind = EVENT_CALL},
    {"postToolUse", .kind = EVENT_RESULT},
    {"postToolUseFailure", .kind = EVENT_RESULT},
    {"agentStop", .kind = EVENT_STOP},
    {"subagentStart", .kind = EVENT_AGENT_START},
    {"subagentStop", .kind = EVENT_AGENT_STOP},
    {"sessionStart", .kind = EVENT_SESSION_START},
    {"sessionEnd", .kind = EVENT_SESSION_END},
    {"userPromptSubmitted", .kind = EVENT_PROMPT},
    {"preCompact", .kind = EVENT_COMPACT},
    {"errorOccurred", .kind = EVENT_STOP_FAILURE, .unwanted = true},
    {.name = ""},
};

/* The second dialect is the neutral one with a time added, and with no call id or mode. */
static Likeness recognise(const Payload *payload)
{
    Str transcript = payload_raw(payload, "transcript_path");
    if (payload_has(payload, "sessionId") || payload_has(payload, "toolArgs") ||
        payload_has(payload, "toolName") || str_contains(transcript, STR("/session-state/")))
        return LIKE_IN_SHAPE;
    if (payload_raw(payload, "timestamp").len != STR("2026-12-25T08:47:52.280Z").len)
        return LIKE_NOT;
    return environment("COPILOT_PROJECT_DIR").len ||
                   (payload_has(payload, "hook_event_name") && payload_has(payload, "cwd") &&
                    !transcript.len && !payload_has(payload, "tool_use_id") &&
                    !payload_has(payload, "permission_mode"))
               ? LIKE_IN_SHAPE
               : LIKE_NOT;
}

/* Inside a nested sub-agent Copilot names only other sub-agents. The root session is the one that
 * has a folder, locked by the process that started this hook. */
static Str root_session(Arena *arena, const Event *event)
{
    Str sessions = path_join(arena, settings_home(arena, event->host), STR("session-state"));
    StrList ids = {0};
    if (!folder_exists(path_join(arena, sessions, event->session).ptr))
        folder_list(arena, sessions.ptr, &ids, NULL);
    for (size_t i = 0; i < ids.count; i++)
        if (file_exists(arena_format(arena, "%s/%s/inuse.%d.lock", sessions.ptr, ids.items[i].ptr,
                                     (int)getppid())
                            .ptr))
            return ids.items[i];
    return event->session;
}

static void read_event(Arena *arena, const Payload *payload, Event *event)
{
    (void)payload;
    event->host_version = environment("COPILOT_CLI_BINARY_VERSION");
    if (event->parent_agent.len)
        event->session = root_session(arena, event);
    /* A child stops twice. */
    if (event->kind == EVENT_STOP && !str_is(event->agent, "main"))
        event->kind = EVENT_NOISE;
}

/* Server and tool are joined with a hyphen, which either may hold. Tools are mostly named with
 * underscores, so the hyphen before the first of those is the likeliest joint. */
static size_t joint_of(Str name)
{
    size_t underscore = str_find_char(name, '_');
    size_t before = str_find_last_char(str_take(name, underscore), '-');
    return underscore != STR_NOT_FOUND && before != STR_NOT_FOUND ? before
                                                                  : str_find_char(name, '-');
}

static void read_call(Arena *arena, ToolCall *call)
{
    if (str_in(call->host_tool, "str_replace_editor Edit") &&
        !json_exists(json_get(call->input, "new_string"))) {
        Str action =
            words_rename("view=Read create=Write", json_get_string(arena, call->input, "command"));
        call->tool = action.len ? arena_copy(arena, action) : call->tool;
    } else if (!str_starts(call->tool, STR("mcp__")) && str_has_char(call->tool, '-')) {
        call->tool = tool_mcp_split(arena, call->tool, joint_of(call->tool));
    }
}

static void read_result(Arena *arena, const ToolCall *call, ToolResult *result)
{
    (void)arena;
    Json field[4];
    json_pick(result->output, "textResultForLlm text_result_for_llm resultType result_type", field);
    Json type = first_of(field[2], field[3]);
    result->output = first_of(field[0], first_of(field[1], result->output));
    if ((json_exists(type) && !json_is(type, "success")) ||
        (str_is(call->tool, "Bash") &&
         result_ends_in_failure(result->output, STR(" with exit code "))))
        result->status = RESULT_ERROR;
}

/* It goes on from a stop only if told so in JSON. */
static int put_reply(Buf *out, const Event *event, const Reply *reply)
{
    if (reply->kind != REPLY_BLOCK) {
        json_put_some(out, "additionalContext", reply->context);
        return 0;
    }
    if (event_is_stop(event)) {
        json_put_text(out, "decision", "block");
        json_put_str(out, "reason", reply->reason);
        return 0;
    }
    json_put_text(out, "permissionDecision", "deny");
    json_put_str(out, "permissionDecisionReason", reply->reason);
    return STATUS_BLOCK;
}

const HostProfile host_copilot = {
    .name = "copilot",
    .title = "Copilot CLI",
    .programs = "copilot",
    .resume = "copilot --resume",
    .abilities = HOST_TELLS_BEFORE | HOST_TELLS_AFTER | HOST_TELLS_AT_PROMPTS,
    .variables.project = "CLAUDE_PROJECT_DIR COPILOT_PROJECT_DIR",
    .borrows = "claude",
    .events = events,
    .members = "sessionId=session_id transcriptPath=transcript_path hookName=hook_event_name "
               "toolName=tool_name toolArgs=tool_input toolInput=tool_input "
               "toolResult=tool_response tool_result=tool_response agentId=agent_id "
               "agentType=agent_type parentAgentId=parent_agent_id stopReason=stop_reason "
               "response=last_assistant_message",
    .recognise = recognise,
    .read_event = read_event,
    .tools = {.names = "bash=Bash powershell=PowerShell view=Read create=Write edit=Edit "
                       "str_replace=Edit str_replace_editor=Edit glob=Glob grep=Grep rg=Grep "
                       "web_fetch=WebFetch web_search=WebSearch task=Agent "
                       "ask_user=AskUserQuestion update_todo=TodoWrite",
              .fields = "Read,Write,Edit:path=file_path Write,Edit:file_text=content "
                        "Edit:old_str=old_string Edit:new_str=new_string "
                        "Agent:agent_type=subagent_type",
              .commands = "write_bash=input write_powershell=input",
              .patches = "Edit Write",
              .read_call = read_call,
              .read_result = read_result},
    .put_reply = put_reply,
    .settings = &copilot_settings,
    .transcripts = &copilot_transcripts,
};
