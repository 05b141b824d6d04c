/* OpenCode, which has plugins and no hooks. plugin.js sends the payloads. */
#include "hosts/payload.h"
#include "hosts/tools.h"

extern const struct HostSettings opencode_settings;

static const HostEvent events[] = {
    {"PreToolUse", .kind = EVENT_CALL},
    {"PostToolUse", .kind = EVENT_RESULT},
    {"PostToolUseFailure", .kind = EVENT_RESULT},
    {"PermissionRequest", .kind = EVENT_PERMISSION},
    {"PermissionDenied", .kind = EVENT_PERMISSION},
    {"Stop", .kind = EVENT_STOP},
    {"StopFailure", .kind = EVENT_STOP_FAILURE},
    {"Interrupt", .kind = EVENT_INTERRUPT},
    {"SubagentStart", .kind = EVENT_AGENT_START},
    {"SubagentStop", .kind = EVENT_AGENT_STOP},
    {"SessionStart", .kind = EVENT_SESSION_START},
    {"SessionEnd", .kind = EVENT_SESSION_END},
    {"UserPromptSubmit", .kind = EVENT_PROMPT},
    {"PreCompact", .kind = EVENT_COMPACT},
    {.name = ""},
};

/* An MCP tool is named `server_tool`, and only the plugin knows the servers. */
static void read_event(Arena *arena, const Payload *payload, Event *event)
{
    Str server = payload_text(arena, payload, "mcp_server");
    if (server.len && str_eq(event->call.tool, event->call.host_tool))
        event->call.tool = tool_mcp_split(arena, event->call.tool, server.len);
    if (event->origin == ORIGIN_HUMAN && json_is_true(payload_get(payload, "synthetic")))
        event->origin = ORIGIN_NOTIFICATION;
}

static void read_result(Arena *arena, const ToolCall *call, ToolResult *result)
{
    (void)arena;
    (void)call;
    if (json_int(json_get(result->output, "exit_code"), 0))
        result->status = RESULT_ERROR;
}

const HostProfile host_opencode = {
    .name = "opencode",
    .title = "OpenCode",
    .programs = "opencode opencode-ai",
    .resume = "opencode --session",
    .abilities = HOST_TELLS_AFTER | HOST_TELLS_AT_PROMPTS | HOST_SHOWS_LINE | HOST_REPLACES_OUTPUT,
    .variables = {.process = "OPENCODE_PID",
                  .switches = "OPENCODE_PURE OPENCODE_DISABLE_PROJECT_CONFIG"},
    .events = events,
    .read_event = read_event,
    .tools = {.names = "bash=Bash read=Read write=Write edit=Edit glob=Glob grep=Grep list=LS "
                       "webfetch=WebFetch websearch=WebSearch task=Agent skill=Skill "
                       "todowrite=TodoWrite question=AskUserQuestion",
              .fields = "Read,Write,Edit:filePath=file_path Edit:oldString=old_string "
                        "Edit:newString=new_string Edit:replaceAll=replace_all "
                        "apply_patch:patchText=patch",
              .folders = "bash=workdir",
              .read_result = read_result},
    .settings = &opencode_settings,
};
