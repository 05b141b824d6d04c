/* Gemini CLI. */
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "hosts/payload.h"
#include "hosts/reply.h"
#include "hosts/result.h"
#include "hosts/tools.h"

extern const struct HostSettings gemini_settings;
extern const struct HostTranscripts gemini_transcripts;

static const HostEvent events[] = {
    {"BeforeTool", .kind = EVENT_CALL},
    {"AfterTool", .kind = EVENT_RESULT},
    {"AfterAgent", .kind = EVENT_STOP},
    {"SessionStart", .kind = EVENT_SESSION_START},
    {"SessionEnd", .kind = EVENT_SESSION_END},
    {"BeforeAgent", .kind = EVENT_PROMPT},
    {"PreCompress", .kind = EVENT_COMPACT, .unwanted = true},
    {"BeforeModel", .kind = EVENT_NOISE},
    {"AfterModel", .kind = EVENT_NOISE},
    {"BeforeToolSelection", .kind = EVENT_NOISE},
    {.name = ""},
};

static Likeness recognise(const Payload *payload)
{
    Str event = payload_raw(payload, "hook_event_name");
    return str_starts(event, STR("Before")) || str_starts(event, STR("After")) ||
                   str_is(event, "PreCompress") ||
                   (payload_has(payload, "timestamp") &&
                    (str_is(path_name(path_parent(payload_raw(payload, "transcript_path"))),
                            "chats") ||
                     json_is_str(payload_get(payload, "session_id"),
                                 environment("GEMINI_SESSION_ID"))))
               ? LIKE_IN_WORDS
               : LIKE_NOT;
}

/* Tool events look alike in every agent, but a sub-agent's transcript makes a folder named after
 * the session. While there is none, the main agent is the only one. Sub-agents start no others. */
static bool may_be_in_child(Arena *arena, const Event *event)
{
    return (event->kind == EVENT_CALL || event->kind == EVENT_RESULT) &&
           !str_is(event->call.host_tool, "invoke_agent") &&
           (!event->transcript.len || !file_exists(event->transcript.ptr) ||
            folder_exists(path_join(arena, path_parent(event->transcript), event->session).ptr));
}

static void read_event(Arena *arena, const Payload *payload, Event *event)
{
    Json served = payload_get(payload, "mcp_context");
    Str server = json_get_string(arena, served, "server_name");
    Str tool = json_get_string(arena, served, "tool_name");
    if (server.len && tool.len)
        event->call.tool = tool_mcp_name(arena, server, tool);
    if (!payload_has(payload, "agent_id") && may_be_in_child(arena, event))
        event->agent = STR("unknown");
    /* Compression is announced before every turn. */
    if (event->kind == EVENT_COMPACT && str_is(event->cause, "auto"))
        event->kind = EVENT_NOISE;
}

static void read_call(Arena *arena, ToolCall *call)
{
    Str rest = call->tool;
    if (str_eat(&rest, STR("mcp_")) && !str_starts(rest, STR("_")) && str_has_char(rest, '_'))
        call->tool = tool_mcp_split(arena, rest, str_find_char(rest, '_'));
}

static Json without_tags(Arena *arena, Json response)
{
    const Str closing = STR("\n</untrusted_context>");
    Str text = json_string(arena, response);
    if (!str_eat(&text, STR("<untrusted_context>\n")) || !str_ends(text, closing))
        return response;
    str_eat(&text, STR("Output: "));
    Buf out = buf_new(arena);
    json_quote(&out, str_take(text, text.len - closing.len));
    return json_written(&out);
}

static void read_result(Arena *arena, const ToolCall *call, ToolResult *result)
{
    bool shell = str_is(call->tool, "Bash");
    Json seen = first_of(json_get(result->output, "llmContent"), result->output);
    if (json_kind(json_get(result->output, "error")) == JSON_OBJECT ||
        (shell && result_ends_in_failure(seen, STR("\\nExit Code: "))))
        result->status = RESULT_ERROR;
    result->output = shell ? without_tags(arena, seen) : seen;
}

/* Status 2 blocks too, but Gemini then tells the user that the hook failed. That is left for a
 * payload that could not be read, and for a caller that names no host and so goes by the status. */
static int put_reply(Buf *out, const Event *event, const Reply *reply)
{
    if (reply->kind != REPLY_BLOCK || !event->session.len || event->guessed)
        return reply_put_neutral(out, event, reply);
    json_put_text(out, "decision", "deny");
    json_put_str(out, "reason", str_trim(reply_lines(out->arena, reply)));
    return 0;
}

const HostProfile host_gemini = {
    .name = "gemini",
    .title = "Gemini CLI",
    .provider = "gcp.gemini",
    .programs = "gemini gemini-cli",
    .resume = "gemini --resume",
    .abilities = HOST_TELLS_AFTER | HOST_TELLS_AT_PROMPTS | HOST_SHOWS_LINE,
    .variables = {.project = "CLAUDE_PROJECT_DIR GEMINI_PROJECT_DIR",
                  .switches = "GEMINI_CLI_SYSTEM_SETTINGS_PATH GEMINI_CLI_TRUSTED_FOLDERS_PATH "
                              "GEMINI_RESTRICTED_MODE"},
    .events = events,
    .members = "prompt_response=last_assistant_message",
    .recognise = recognise,
    .read_event = read_event,
    .tools = {.names =
                  "run_shell_command=Bash read_file=Read read_many_files=Read write_file=Write "
                  "replace=Edit glob=Glob grep_search=Grep search_file_content=Grep "
                  "list_directory=LS web_fetch=WebFetch google_web_search=WebSearch "
                  "invoke_agent=Agent delegate_to_agent=Agent write_todos=TodoWrite",
              .fields = "Read,Write,Edit:absolute_path=file_path Read,Write,Edit:path=file_path "
                        "Glob,Grep,LS:dir_path=path Agent:agent_name=subagent_type",
              .folders = "run_shell_command=dir_path",
              .read_call = read_call,
              .read_result = read_result},
    .put_reply = put_reply,
    .settings = &gemini_settings,
    .transcripts = &gemini_transcripts,
};
