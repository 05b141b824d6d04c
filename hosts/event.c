#include "hosts/event.h"

#include "base/system/clock.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "hosts/payload.h"
#include "hosts/result.h"
#include "hosts/tools.h"

static Str variable(Arena *arena, const char *names)
{
    return names ? environment(arena_cstr(arena, words_first(names))) : STR("");
}

static void read_places(Arena *arena, const Payload *payload, Event *event)
{
    for (JsonCursor at = json_each(payload_get(payload, "workspace_roots")); json_next(&at);)
        if (json_raw_string(at.value).len)
            str_list_add(arena, &event->roots, payload_path(arena, at.value, STR("")));
    Str root = event->roots.count ? event->roots.items[0] : STR("");
    event->cwd = payload_path(arena, payload_get(payload, "cwd"), root);
    if (!event->cwd.len)
        event->cwd = root.len ? root : path_current(arena);
    Str started = variable(arena, event->host->variables.project);
    event->project_folder =
        path_is_absolute(started) ? path_resolve(arena, STR("/"), started) : root;
    event->transcript = payload_path(arena, payload_get(payload, "transcript_path"), event->cwd);
    event->agent_transcript =
        payload_path(arena, payload_get(payload, "agent_transcript_path"), event->cwd);
}

static void read_agent(Arena *arena, const Payload *payload, Event *event)
{
    event->session = payload_text(arena, payload, "session_id");
    event->agent = payload_text(arena, payload, "agent_id");
    event->agent_type = payload_text(arena, payload, "agent_type");
    event->parent_agent = payload_text(arena, payload, "parent_agent_id");
    if (event->parent_agent.len && event->agent.len && str_eq(event->session, event->agent))
        event->session = event->parent_agent;
    if (!event->agent.len)
        event->agent = event->kind == EVENT_AGENT_START || event->kind == EVENT_AGENT_STOP
                           ? STR("unknown")
                           : STR("main");
    if (event->kind == EVENT_AGENT_START)
        event->spawning_call = payload_text(arena, payload, "tool_use_id");
}

static void read_setting(Arena *arena, const Payload *payload, Event *event)
{
    Json sent = payload_get(payload, "timestamp");
    event->host_version = payload_text(arena, payload, "host_version");
    event->model = payload_text(arena, payload, "model");
    event->permission_mode = payload_text(arena, payload, "permission_mode");
    str_to_int(variable(arena, event->host->variables.process), &event->host_pid);
    if (!timestamp_parse(json_raw_string(sent), &event->sent_ms))
        event->sent_ms = json_int(sent, 0);
}

static Json cause_of(const Payload *payload)
{
    Json error = payload_get(payload, "error");
    return first_of(
        first_of(json_get(error, "message"), error),
        first_of(payload_get(payload, "trigger"),
                 first_of(payload_get(payload, "reason"), payload_get(payload, "source"))));
}

static void read_turn(Arena *arena, const Payload *payload, Event *event)
{
    bool prompts = event->kind == EVENT_PROMPT;
    event->cause = json_string(arena, cause_of(payload));
    event->continued = json_is_true(payload_get(payload, "stop_hook_active"));
    event->text = payload_text(arena, payload, prompts ? "prompt" : "last_assistant_message");
    if (prompts)
        event->origin = str_is(event->agent, "main") ? prompt_origin_of(event->text) : ORIGIN_AGENT;
    if (event->kind == EVENT_CONFIG_CHANGE)
        event->settings_file = payload_path(arena, payload_get(payload, "file_path"), event->cwd);
    if (event->kind == EVENT_SESSION_START && str_is(event->cause, "new"))
        event->cause = STR("startup");
}

/* A duration may have a fraction. */
static int64_t whole_part(Json number)
{
    Str digits = json_source(number);
    int64_t whole;
    return str_to_int(str_take(digits, str_find_char(digits, '.')), &whole) ? whole : -1;
}

static void read_result(Arena *arena, const Payload *payload, Event *event)
{
    Json error = payload_get(payload, "error");
    event->result = tool_result_from(arena, event->host, &event->call,
                                     first_of(payload_get(payload, "tool_response"), error));
    event->result.duration_ms = whole_part(payload_get(payload, "duration_ms"));
    if (json_is_true(payload_get(payload, "is_interrupt")))
        event->result.status = RESULT_INTERRUPTED;
    else if (json_exists(error) || str_ends(event->host_event, STR("Failure")))
        event->result.status = RESULT_ERROR;
}

/* Refuses a call that the rules could read differently from the host. */
static bool check_call(Arena *arena, const Payload *payload, const ToolCall *call, Error *error)
{
    Json inner;
    Str text = str_trim(json_string(arena, payload_get(payload, "tool_input")));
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

bool event_parse(Arena *arena, Str text, Hook hook, Host host, Event *event, Error *error)
{
    *event = (Event){.host = host ? host : host_neutral(),
                     .kind = hook == HOOK_PRE ? EVENT_CALL : EVENT_OTHER,
                     .call.input = JSON_LITERAL("{}"),
                     .result.duration_ms = -1};
    if (!parse_object(text, hook, &event->payload, error))
        return false;
    Payload payload = payload_read(arena, hook, event);
    read_places(arena, &payload, event);
    read_agent(arena, &payload, event);
    read_setting(arena, &payload, event);
    read_turn(arena, &payload, event);
    bool has_call =
        event->kind == EVENT_CALL || event->kind == EVENT_RESULT || event->kind == EVENT_PERMISSION;
    if (has_call)
        event->call = tool_call_from(arena, event->host,
                                     json_string(arena, payload_get(&payload, "tool_name")),
                                     payload_get(&payload, "tool_input"));
    if (event->host->read_event)
        event->host->read_event(arena, &payload, event);
    if (has_call)
        event->call.id = payload_text(arena, &payload, "tool_use_id");
    if (!event->session.len)
        event->session = STR("unknown");
    if (str_eq(event->parent_agent, event->session))
        event->parent_agent = STR("main");
    if (event->kind == EVENT_RESULT)
        read_result(arena, &payload, event);
    return event->kind != EVENT_CALL || check_call(arena, &payload, &event->call, error);
}
