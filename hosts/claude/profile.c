/* Claude Code. */
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "hosts/examination.h"
#include "hosts/payload.h"

extern const HostSettings claude_settings;
extern const struct HostTranscripts claude_transcripts;

static const HostEvent events[] = {
    {"PreToolUse", .kind = EVENT_CALL},
    {"PreSkillShellCommand", .kind = EVENT_CALL, .since = "2.1.331"},
    {"PostToolUse", .kind = EVENT_RESULT},
    {"PostToolUseFailure", .kind = EVENT_RESULT},
    {"PermissionRequest", .kind = EVENT_PERMISSION},
    {"PermissionDenied", .kind = EVENT_PERMISSION},
    {"Stop", .kind = EVENT_STOP},
    {"StopFailure", .kind = EVENT_STOP_FAILURE},
    {"Interrupt", .kind = EVENT_INTERRUPT, .since = "2.1.331"},
    {"SubagentStart", .kind = EVENT_AGENT_START},
    {"SubagentStop", .kind = EVENT_AGENT_STOP},
    {"SessionStart", .kind = EVENT_SESSION_START},
    {"SessionEnd", .kind = EVENT_SESSION_END},
    {"UserPromptSubmit", .kind = EVENT_PROMPT},
    {"PreCompact", .kind = EVENT_COMPACT},
    {"ConfigChange", .kind = EVENT_CONFIG_CHANGE},
    {"DirectoryAdded", .kind = EVENT_OTHER, .since = "2.1.219"},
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

static void add_root(Arena *arena, Event *event, Json folder, Str base)
{
    Str root = payload_path(arena, folder, base);
    if (root.len)
        str_list_add(arena, &event->roots, root);
}

/* No event tells of `--add-dir A B`, but Linux shows the command line. */
static void read_command_line(Arena *arena, Event *event, Str project)
{
    Str words = {0};
    bool listing = false;
    file_read(arena, arena_format(arena, "/proc/%lld/cmdline", (long long)event->host_pid).ptr,
              SETTINGS_LIMIT, &words, NULL);
    for (Str word; str_next(&words, '\0', &word) && !str_is(word, "--");) {
        bool attached = str_eat(&word, STR("--add-dir="));
        if (attached || (listing && !str_starts(word, STR("-"))))
            str_list_add(arena, &event->roots, path_resolve(arena, project, word));
        else
            listing = str_is(word, "--add-dir");
    }
}

/* The project's committed file is left out, since a stranger may have written it. */
static void read_further_folders(Arena *arena, Event *event)
{
    Str project = event->project_folder.len ? event->project_folder : event->cwd;
    if (event->host_pid)
        read_command_line(arena, event, project);
    for (Scope scope = SCOPE_USER; scope <= SCOPE_MANAGED; scope++) {
        if (scope == SCOPE_PROJECT)
            continue;
        Json root = examination_read(&(Examination){.arena = arena},
                                     settings_file(arena, event->host, scope, project))
                        .root;
        for (JsonCursor at = json_each(json_at(root, "permissions.additionalDirectories"));
             json_next(&at);)
            add_root(arena, event, at.value, project);
    }
}

/* `sdk` is a prompt given on the command line. An unknown source is not taken for a person. */
static PromptOrigin origin_by_source(Str source, PromptOrigin by_text)
{
    if (by_text != ORIGIN_HUMAN || !source.len || str_in(source, "user sdk"))
        return by_text;
    return ORIGIN_NOTIFICATION;
}

static void read_event(Arena *arena, const Payload *payload, Event *event)
{
    if (event->kind == EVENT_PROMPT)
        event->origin = origin_by_source(payload_raw(payload, "source"), event->origin);
    else if (event->kind == EVENT_SESSION_START)
        read_further_folders(arena, event);
    else if (str_is(event->host_event, "DirectoryAdded"))
        add_root(arena, event, payload_get(payload, "directory"), event->cwd);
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
