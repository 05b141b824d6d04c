/* Codex CLI. */
#include "base/system/path.h"
#include "base/text/text.h"
#include "hosts/payload.h"

extern const struct HostSettings codex_settings;
extern const struct HostTranscripts codex_transcripts;

static const HostEvent events[] = {
    {"PreToolUse", .kind = EVENT_CALL},
    {"PostToolUse", .kind = EVENT_RESULT},
    {"PermissionRequest", .kind = EVENT_PERMISSION},
    {"Stop", .kind = EVENT_STOP},
    {"Interrupt", .kind = EVENT_INTERRUPT, .since = "0.145.0"},
    {"SubagentStart", .kind = EVENT_AGENT_START},
    {"SubagentStop", .kind = EVENT_AGENT_STOP},
    {"SessionStart", .kind = EVENT_SESSION_START},
    {"SessionEnd", .kind = EVENT_SESSION_END, .since = "0.145.0"},
    {"UserPromptSubmit", .kind = EVENT_PROMPT},
    {"PreCompact", .kind = EVENT_COMPACT},
    {.name = ""},
};

static Likeness recognise(const Payload *payload)
{
    return str_starts(path_name(payload_raw(payload, "transcript_path")), STR("rollout-")) ||
                   (payload_has(payload, "turn_id") &&
                    !str_is(payload_raw(payload, "hook_event_name"), "MessageDisplay"))
               ? LIKE_IN_WORDS
               : LIKE_NOT;
}

/* Inside a sub-agent, Codex names the child's transcript in place of the session's. */
static void read_event(Arena *arena, const Payload *payload, Event *event)
{
    (void)arena;
    (void)payload;
    if (!str_is(event->agent, "main") && !event->agent_transcript.len) {
        event->agent_transcript = event->transcript;
        event->transcript = STR("");
    }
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

static void read_call(Arena *arena, ToolCall *call)
{
    Json input = call->input, arguments = json_get(input, "command");
    if (!str_is(call->tool, "Bash") || json_kind(arguments) != JSON_ARRAY)
        return;
    Buf out = buf_new(arena);
    buf_add(&out, str_between(input.ptr, arguments.ptr));
    json_quote(&out, command_line(arena, arguments));
    buf_add(&out, str_between(arguments.ptr + arguments.len, input.ptr + input.len));
    call->input = json_written(&out);
}

/* Its transcripts put a few lines of bookkeeping before a command's output. */
static Json without_header(Arena *arena, Json response, int64_t *exit_code)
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

static void read_result(Arena *arena, const ToolCall *call, ToolResult *result)
{
    int64_t exit_code = -1;
    result->output = without_header(arena, result->output, &exit_code);
    result->status_untold = str_is(call->tool, "Bash") && exit_code < 0;
    if (exit_code > 0)
        result->status = RESULT_ERROR;
}

const HostProfile host_codex = {
    .name = "codex",
    .title = "Codex CLI",
    .provider = "openai",
    .programs = "codex",
    .resume = "codex resume",
    .abilities = HOST_TELLS_BEFORE | HOST_TELLS_AFTER | HOST_TELLS_AT_PROMPTS | HOST_SHOWS_LINE,
    .events = events,
    .recognise = recognise,
    .read_event = read_event,
    .tools = {.names = "exec_command=Bash shell=Bash shell_command=Bash local_shell=Bash "
                       "container.exec=Bash view_image=Read web_search=WebSearch "
                       "spawn_agent=Agent collaborationspawn_agent=Agent",
              .fields = "Bash:cmd=command Read:path=file_path Agent:agent_type=subagent_type "
                        "Agent:message=prompt",
              .commands = "write_stdin=chars",
              .folders =
                  "exec_command=workdir shell=workdir shell_command=workdir local_shell=workdir",
              .read_call = read_call,
              .read_result = read_result},
    .settings = &codex_settings,
    .transcripts = &codex_transcripts,
};
