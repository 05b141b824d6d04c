/* Claude Code. */
#include "base/system/places.h"
#include "hosts/payload.h"

extern const struct HostSettings claude_settings;
extern const struct HostTranscripts claude_transcripts;

static const HostEvent events[] = {
    {"PreToolUse", .kind = EVENT_CALL},
    {"PreSkillShellCommand", .kind = EVENT_CALL},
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
    {"ConfigChange", .kind = EVENT_CONFIG_CHANGE},
    {"MessageDisplay", .kind = EVENT_NOISE},
    {"PostToolBatch", .kind = EVENT_NOISE},
    {.name = ""},
};

static Likeness recognise(const Payload *payload)
{
    return str_contains(payload_raw(payload, "transcript_path"), STR("/.claude/projects/"))
               ? LIKE_BY_PATH
               : LIKE_NOT;
}

/* From AI_AGENT=claude-code_2-1-358_harness. */
static Str version(Arena *arena)
{
    Str rest = environment("AI_AGENT");
    if (!str_eat(&rest, STR("claude-code_")))
        return STR("");
    Buf dotted = buf_new(arena);
    for (size_t i = 0; i < rest.len && rest.ptr[i] != '_'; i++)
        buf_add_char(&dotted, (char)(rest.ptr[i] == '-' ? '.' : rest.ptr[i]));
    return buf_str(&dotted);
}

static void read_event(Arena *arena, const Payload *payload, Event *event)
{
    (void)payload;
    event->host_version = version(arena);
    event->skill = str_is(event->host_event, "PreSkillShellCommand");
    event->can_ask = !event->skill && str_is(environment("CLAUDE_CODE_SESSION_ATTENDED"), "1") &&
                     !str_is(event->permission_mode, "dontAsk");
}

const HostProfile host_claude = {
    .name = "claude",
    .title = "Claude Code",
    .provider = "anthropic",
    .programs = "claude claude-code",
    .resume = "claude --resume",
    .abilities = HOST_IS_NEUTRAL | HOST_ASKS | HOST_TELLS_BEFORE | HOST_TELLS_AFTER |
                 HOST_TELLS_AT_PROMPTS | HOST_SHOWS_LINE | HOST_SHOWS_ALERT | HOST_REPLACES_INPUT |
                 HOST_REPLACES_OUTPUT | HOST_REPORTS_SETTINGS,
    .variables = {.project = "CLAUDE_PROJECT_DIR",
                  .process = "CLAUDE_PID",
                  .plugin = "CLAUDE_PLUGIN_ROOT",
                  .switches = "CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE CLAUDE_CODE_SHELL_PREFIX"},
    .events = events,
    .recognise = recognise,
    .read_event = read_event,
    .tools.commands = "PowerShell=command Monitor=command",
    .settings = &claude_settings,
    .transcripts = &claude_transcripts,
};
