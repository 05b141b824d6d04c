#include "hosts/event.h"

#include <unistd.h>

#include "base/json/json_write.h"
#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "hosts/payload.h"
#include "hosts/registration.h"
#include "hosts/result.h"
#include "hosts/tools.h"

/* An application's own gateway may number its sessions and calls. */
static Str read_id(Arena *arena, Json id)
{
    return json_kind(id) == JSON_NUMBER ? json_source(id) : json_string(arena, id);
}

static Str read_path(Arena *arena, Json value, Str cwd)
{
    Str path = json_string(arena, value);
    path = str_take(path, str_find_char(path, '\0'));
    if (str_starts(path, STR("~/")))
        return path_resolve(arena, place_user_home(arena), str_skip(path, 2));
    if (!path.len)
        return STR("");
    return path_resolve(arena, cwd.len || path_is_absolute(path) ? cwd : path_current(arena), path);
}

static void read_places(Arena *arena, const Payload *payload, Event *event)
{
    Str root = read_path(arena, json_at(payload->workspace_roots, "0"), STR(""));
    event->cwd = read_path(arena, payload->cwd, root);
    if (!event->cwd.len)
        event->cwd = root.len ? root : path_current(arena);
    /* Codex sets no such variable, so there it would be an outer agent's. */
    Str started = event->host == HOST_CODEX ? STR("") : environment("CLAUDE_PROJECT_DIR");
    event->project_folder =
        path_is_absolute(started) ? path_resolve(arena, STR("/"), started) : root;
    event->transcript = read_path(arena, payload->transcript, event->cwd);
    event->agent_transcript = read_path(arena, payload->agent_transcript, event->cwd);
}

/* Gemini's tool events look alike in every agent, but a sub-agent's transcript makes a folder
 * named after the session. While there is none, the main agent is the only one. */
static bool gemini_is_alone(Arena *arena, const Event *event)
{
    return event->transcript.len && file_exists(event->transcript.ptr) &&
           !folder_exists(path_join(arena, path_parent(event->transcript), event->session).ptr);
}

static bool hides_agent(Arena *arena, const Payload *payload, const Event *event)
{
    if (event->kind == EVENT_AGENT_START || event->kind == EVENT_AGENT_STOP)
        return true;
    if (event->kind != EVENT_CALL && event->kind != EVENT_RESULT)
        return false;
    /* Gemini's sub-agents cannot start their own. */
    if (event->host == HOST_GEMINI)
        return !json_is(payload->tool, "invoke_agent") && !gemini_is_alone(arena, event);
    return event->host == HOST_CURSOR;
}

static Str copilot_sessions(Arena *arena)
{
    return path_join(arena, registration_host_folder(arena, HOST_COPILOT), STR("session-state"));
}

/* Inside a nested sub-agent Copilot names only other sub-agents. The root session is the one that
 * has a folder, locked by the process that started this hook. */
static Str copilot_root(Arena *arena, Str named)
{
    Str sessions = copilot_sessions(arena);
    StrList ids = {0};
    if (!folder_exists(path_join(arena, sessions, named).ptr))
        folder_list(arena, sessions.ptr, &ids, NULL);
    for (size_t i = 0; i < ids.count; i++)
        if (file_exists(arena_format(arena, "%s/%s/inuse.%d.lock", sessions.ptr, ids.items[i].ptr,
                                     (int)getppid())
                            .ptr))
            return ids.items[i];
    return named;
}

static void read_agent(Arena *arena, const Payload *payload, Event *event)
{
    Json session =
        first_of(payload->parent_conversation, first_of(payload->conversation, payload->session));
    event->session = read_id(arena, event->host == HOST_CURSOR ? session : payload->session);
    if (!event->session.len)
        event->session = STR("unknown");
    event->agent = read_id(arena, payload->agent);
    event->agent_type = json_string(arena, payload->agent_type);
    event->parent_agent = read_id(arena, payload->parent_agent);
    if (event->parent_agent.len && str_eq(event->session, event->agent))
        event->session = event->parent_agent;
    if (event->host == HOST_COPILOT && event->parent_agent.len)
        event->session = copilot_root(arena, event->session);
    if (str_eq(event->parent_agent, event->session))
        event->parent_agent = STR("main");
    if (!event->agent.len)
        event->agent = hides_agent(arena, payload, event) ? STR("unknown") : STR("main");
    if (event->kind == EVENT_AGENT_START)
        event->spawning_call = read_id(arena, payload->call);
}

/* Inside a sub-agent, Codex names the child's transcript in place of the session's. */
static void sort_transcripts(Event *event)
{
    if (event->host == HOST_CODEX && !str_is(event->agent, "main") &&
        !event->agent_transcript.len) {
        event->agent_transcript = event->transcript;
        event->transcript = STR("");
    }
}

/* From AI_AGENT=claude-code_2-1-358_harness. */
static Str claude_version(Arena *arena)
{
    Str rest = environment("AI_AGENT");
    if (!str_eat(&rest, STR("claude-code_")))
        return STR("");
    Buf version = buf_new(arena);
    for (size_t i = 0; i < rest.len && rest.ptr[i] != '_'; i++)
        buf_add_char(&version, (char)(rest.ptr[i] == '-' ? '.' : rest.ptr[i]));
    return buf_str(&version);
}

static void read_setting(Arena *arena, const Payload *payload, Event *event)
{
    event->host_version = event->host == HOST_CLAUDE ? claude_version(arena)
                          : event->host == HOST_COPILOT
                              ? environment("COPILOT_CLI_BINARY_VERSION")
                              : json_string(arena, payload->cursor_version);
    event->model = json_string(arena, payload->model);
    event->permission_mode = json_string(arena, payload->permission_mode);
    event->skill = str_is(event->host_event, "PreSkillShellCommand");
    event->can_ask = event->host == HOST_CLAUDE && !event->skill &&
                     str_is(environment("CLAUDE_CODE_SESSION_ATTENDED"), "1") &&
                     !str_is(event->permission_mode, "dontAsk");
    if (!timestamp_parse(json_raw_string(payload->timestamp), &event->sent_ms))
        event->sent_ms = json_int(payload->timestamp, 0);
}

/* Cursor's events for one kind of tool put the input's fields at the top. */
static ToolCall cursor_call(Arena *arena, const Payload *payload)
{
    Buf input = buf_new(arena);
    json_open_object(&input, NULL);
    json_put_raw(&input, "command", payload->command);
    json_put_raw(&input, "file_path", payload->file_path);
    json_put_raw(&input, "edits", payload->edits);
    json_close_object(&input);
    Str tool = json_exists(payload->command) ? STR("Shell")
               : json_exists(payload->edits) ? STR("MultiEdit")
                                             : STR("Read");
    return tool_call_from(arena, HOST_CURSOR, tool, json_written(&input));
}

static void read_call(Arena *arena, const Payload *payload, Event *event)
{
    Str name = json_string(arena, payload->tool);
    Str server = json_get_string(arena, payload->mcp_context, "server_name");
    Str served = json_get_string(arena, payload->mcp_context, "tool_name");
    if (event->host == HOST_CURSOR && !name.len &&
        json_exists(first_of(payload->command, payload->file_path)))
        event->call = cursor_call(arena, payload);
    else
        event->call = tool_call_from(arena, event->host, name, payload->input);
    if (server.len && served.len)
        event->call.tool = tool_mcp_name(arena, server, served);
    else if (str_ends(event->host_event, STR("MCPExecution")) && name.len)
        event->call.tool = tool_mcp_name(arena, STR("unknown"), name);
    event->call.id = read_id(arena, payload->call);
}

/* Refuses a call that the rules could read differently from the host. */
static bool check_call(Arena *arena, const Payload *payload, const ToolCall *call, Error *error)
{
    Json inner;
    Str text = str_trim(json_string(arena, payload->input));
    if (!call->tool.len)
        return fail(error, "the payload names no tool in tool_name");
    if (str_has_char(call->host_tool, '\0'))
        return fail(error, "the payload's tool_name holds a NUL");
    if (str_starts(text, STR("{")) && !json_parse_unambiguous(text, &inner, error))
        return fail_within(error, "the payload's tool_input");
    if (str_is(call->tool, "Bash") && json_kind(json_get(call->input, "command")) != JSON_STRING)
        return fail(error, "the payload's tool_input has no command, or one that is not a string");
    if (str_in(call->tool, "Read Write Edit") && !tool_paths(arena, call).count &&
        json_exists(first_of(json_get(call->input, "file_path"), json_get(call->input, "input"))))
        return fail(error, "the payload's tool_input has no file_path that is a string");
    return true;
}

static void read_result(Arena *arena, const Payload *payload, Event *event)
{
    Json response = first_of(payload->response, payload->error), inner;
    if (event->host == HOST_CURSOR && !json_exists(response))
        response = json_get(event->payload, "output");
    else if (event->host == HOST_CURSOR && json_parse(json_string(arena, response), &inner, NULL))
        response = inner;
    event->result = tool_result_from(arena, event->host, &event->call, response);
    event->result.duration_ms = json_int(payload->duration, -1);
    if (json_is_true(payload->interrupted))
        event->result.status = RESULT_INTERRUPTED;
    else if (json_exists(payload->error) || str_ends(event->host_event, STR("Failure")))
        event->result.status = RESULT_ERROR;
}

static Json cause_of(const Payload *payload)
{
    Json error = first_of(json_get(payload->error, "message"), payload->error);
    return first_of(first_of(error, payload->trigger), first_of(payload->reason, payload->source));
}

static void read_turn(Arena *arena, const Payload *payload, Event *event)
{
    bool in_child = !str_is(event->agent, "main");
    event->cause = json_string(arena, cause_of(payload));
    event->continued = json_is_true(payload->continued) || json_int(payload->loop_count, 0) > 0;
    event->text =
        json_string(arena, event->kind == EVENT_PROMPT ? payload->prompt : payload->message);
    if (event->kind == EVENT_PROMPT)
        event->origin = in_child ? ORIGIN_AGENT : prompt_origin_of(event->text);
    if (event->kind == EVENT_CONFIG_CHANGE)
        event->settings_file = read_path(arena, payload->file_path, event->cwd);
    if (event->kind == EVENT_SESSION_START && str_is(event->cause, "new"))
        event->cause = STR("startup");
    if (event->host == HOST_CURSOR && event->kind == EVENT_STOP &&
        str_in(event->cause, "aborted error"))
        event->kind = str_is(event->cause, "error") ? EVENT_STOP_FAILURE : EVENT_INTERRUPT;
    /* Gemini announces compression before every turn. Copilot's child stops twice. */
    if ((event->host == HOST_GEMINI && event->kind == EVENT_COMPACT &&
         str_is(event->cause, "auto")) ||
        (event->host == HOST_COPILOT && event->kind == EVENT_STOP && in_child))
        event->kind = EVENT_NOISE;
}

static bool parse_object(Str text, Hook hook, Json *object, Error *error)
{
    text = str_without_bom(text);
    if (text.len > PAYLOAD_LIMIT)
        return fail(error, "the payload is over the limit of %d MiB", PAYLOAD_LIMIT >> 20);
    if (!str_trim(text).len)
        return fail(error, "the payload is empty");
    if (!(hook == HOOK_PRE ? json_parse_unambiguous : json_parse)(text, object, error))
        return fail_within(error, "the payload is not valid JSON");
    return json_kind(*object) == JSON_OBJECT || fail(error, "the payload is not a JSON object");
}

bool event_parse(Arena *arena, Str payload, Hook hook, Host host, Event *event, Error *error)
{
    *event = (Event){.host = host == HOST_UNKNOWN ? HOST_CLAUDE : host,
                     .kind = hook == HOOK_PRE ? EVENT_CALL : EVENT_OTHER,
                     .call.input = JSON_LITERAL("{}"),
                     .result.duration_ms = -1};
    if (!parse_object(payload, hook, &event->payload, error))
        return false;
    Payload members = payload_read(event->payload);
    if (event->host == HOST_CLAUDE) {
        event->host = payload_host(&members);
        event->borrowed = event->host == HOST_CURSOR || event->host == HOST_COPILOT;
    }
    event->kind = payload_kind(&members, hook);
    event->host_event = json_string(arena, members.event);
    read_places(arena, &members, event);
    read_agent(arena, &members, event);
    sort_transcripts(event);
    read_setting(arena, &members, event);
    read_turn(arena, &members, event);
    if (event->kind == EVENT_CALL || event->kind == EVENT_RESULT || event->kind == EVENT_PERMISSION)
        read_call(arena, &members, event);
    if (event->kind == EVENT_RESULT)
        read_result(arena, &members, event);
    return event->kind != EVENT_CALL || check_call(arena, &members, &event->call, error);
}
