#include "cli/mcp/relay.h"

#include <stdlib.h>

#include "base/json/json_digest.h"
#include "base/json/json_member.h"
#include "cli/mcp/message.h"

typedef enum { REQUEST_OTHER, REQUEST_LIST, REQUEST_CALL } RequestKind;

/* What went to the server and has no answer yet. It outlives every arena, and owns its text. */
struct Request {
    Request *older, *newer;
    RequestKind kind;
    bool awaited, doubted;
    Json id;    /* missing while a call is paused */
    Str sequel; /* how the request that takes a paused call up again will be known */
    GatedCall call;
    char text[];
};

static Str keep_text(char **room, Str text)
{
    Str kept = {*room, text.len};
    if (text.len)
        memcpy(*room, text.ptr, text.len);
    *room += text.len;
    return kept;
}

static Json keep_json(char **room, Json value)
{
    return (Json){keep_text(room, json_source(value)).ptr, value.len};
}

static void add_request(Relay *relay, RequestKind kind, Json id, Str sequel, GatedCall call)
{
    Request *request =
        malloc(sizeof *request + id.len + sequel.len + call.tool.len + call.arguments.len);
    if (!request)
        fatal("out of memory");
    *request = (Request){.older = relay->newest, .kind = kind, .awaited = json_exists(id)};
    char *room = request->text;
    request->id = keep_json(&room, id);
    request->sequel = keep_text(&room, sequel);
    request->call = call;
    request->call.tool = keep_text(&room, call.tool);
    request->call.arguments = keep_json(&room, call.arguments);
    *(relay->newest ? &relay->newest->newer : &relay->oldest) = request;
    relay->newest = request;
    relay->awaited += request->awaited;
}

static void stop_awaiting(Relay *relay, Request *request)
{
    relay->awaited -= request->awaited;
    relay->doubted -= request->doubted;
    request->awaited = request->doubted = false;
}

static void remove_request(Relay *relay, Request *request)
{
    stop_awaiting(relay, request);
    *(request->older ? &request->older->newer : &relay->oldest) = request->newer;
    *(request->newer ? &request->newer->older : &relay->newest) = request->older;
    free(request);
}

static Str id_text(Arena *arena, Json id)
{
    return json_kind(id) == JSON_STRING ? json_string(arena, id) : json_source(id);
}

/* Programs spell an id anew, and some clients take "1" or 1.0 for the answer to 1. */
static bool is_alike(Arena *arena, Json ours, Json theirs)
{
    if (json_kind(ours) != JSON_NUMBER)
        return json_is_str(ours, id_text(arena, theirs));
    char *end;
    double number = strtod(arena_cstr(arena, id_text(arena, theirs)), &end);
    return !*end && number == strtod(arena_cstr(arena, json_source(ours)), NULL);
}

static Request *find_exact(const Relay *relay, Json id)
{
    Request *request = relay->oldest;
    while (request && !(json_exists(id) && str_eq(json_source(request->id), json_source(id))))
        request = request->newer;
    return request;
}

static Request *find_request(const Relay *relay, Arena *arena, Json id)
{
    Request *found = find_exact(relay, id);
    for (Request *each = relay->oldest; !found && each && message_is_id(id); each = each->newer)
        found = is_alike(arena, each->id, id) ? each : NULL;
    return found;
}

static void record(const Relay *relay, Arena *arena, const Request *request, ResultStatus status,
                   Json outcome)
{
    if (request->kind == REQUEST_CALL && request->call.number)
        relay->gate.record(relay->gate.context, arena, &request->call, status, outcome);
}

/* The request stays known, so that an answer which comes after all is recorded too. */
static void abandon(Relay *relay, Arena *arena, Request *request, ResultStatus status, Str reason)
{
    Buf quoted = buf_new(arena);
    json_quote(&quoted, reason);
    record(relay, arena, request, status, json_written(&quoted));
    stop_awaiting(relay, request);
}

/* What becomes of one of the client's messages. Either part may be missing. */
typedef struct {
    Json forward, answer;
} Routing;

static Routing refusal(Arena *arena, const Message *message, int code, Str reason)
{
    return (Routing){.answer = message_error(arena, message->id, code, reason)};
}

/* A server pauses a call in two ways: it starts a task, whose result is fetched later, or it asks
 * the user something, after which the client sends the same call again with the answers. */
static Str task_sequel(Arena *arena, Json task_id)
{
    return arena_format(arena, "task %.*s", STR_ARG(json_string(arena, task_id)));
}

static Str input_sequel(Arena *arena, const GatedCall *call)
{
    return arena_format(arena, "input %s %.*s",
                        digest_hex(json_digest(arena, call->arguments)).text, STR_ARG(call->tool));
}

static bool resume_call(Relay *relay, Json id, Str sequel)
{
    for (Request *each = relay->oldest; each; each = each->newer)
        if (str_eq(each->sequel, sequel)) {
            add_request(relay, REQUEST_CALL, id, STR(""), each->call);
            remove_request(relay, each);
            return true;
        }
    return false;
}

static Routing route_call(Relay *relay, Arena *arena, const Message *message)
{
    Json params = message->params, given = json_get(params, "arguments");
    GatedCall call = {.tool = json_get_string(arena, params, "name"),
                      .arguments = json_kind(given) <= JSON_NULL ? JSON_LITERAL("{}") : given};
    if (!call.tool.len || str_has_char(call.tool, '\0') ||
        json_kind(call.arguments) != JSON_OBJECT ||
        !message_keys_are_plain(arena, params, "name arguments"))
        return refusal(arena, message, RPC_INVALID_PARAMS,
                       STR("a tool call takes a `name`, and `arguments` that are an object"));
    bool goes_on = json_exists(json_get(params, "inputResponses")) ||
                   json_exists(json_get(params, "requestState"));
    if (!goes_on || !resume_call(relay, message->id, input_sequel(arena, &call))) {
        Str reason = relay->gate.judge(relay->gate.context, arena, &call);
        if (reason.len)
            return (Routing){.answer = message_tool_error(arena, message, reason)};
        add_request(relay, REQUEST_CALL, message->id, STR(""), call);
    }
    if (!json_exists(json_get(given, "_claim")))
        return (Routing){.forward = message->whole};
    params = json_with(arena, params, "arguments", json_with(arena, given, "_claim", (Json){0}));
    return (Routing){.forward = json_with(arena, message->whole, "params", params)};
}

static Routing route_request(Relay *relay, Arena *arena, const Message *message)
{
    if (relay->gone.len)
        return refusal(arena, message, RPC_INTERNAL_ERROR, relay->gone);
    Request *earlier = find_exact(relay, message->id);
    if (earlier && earlier->awaited)
        return refusal(arena, message, RPC_INVALID_REQUEST,
                       STR("a request with this id is still under way"));
    if (earlier)
        remove_request(relay, earlier);
    if (json_is(message->method, "tools/call"))
        return route_call(relay, arena, message);
    if (!json_is(message->method, "tasks/result") ||
        !resume_call(relay, message->id, task_sequel(arena, json_get(message->params, "taskId"))))
        add_request(relay, json_is(message->method, "tools/list") ? REQUEST_LIST : REQUEST_OTHER,
                    message->id, STR(""), (GatedCall){0});
    return (Routing){.forward = message->whole};
}

static Routing route(Relay *relay, Arena *arena, Json value)
{
    Message message;
    if (!message_read(arena, value, &message) ||
        str_has_char(json_string(arena, message.method), '\0'))
        return refusal(arena, &message, RPC_INVALID_REQUEST, STR("this is no JSON-RPC message"));
    if (json_exists(message.method) && message_is_id(message.id))
        return route_request(relay, arena, &message);
    if (json_is(message.method, "tools/call"))
        return refusal(arena, &message, RPC_INVALID_REQUEST, STR("a tool call needs an id"));
    Request *cancelled = json_is(message.method, "notifications/cancelled")
                             ? find_request(relay, arena, json_get(message.params, "requestId"))
                             : NULL;
    if (cancelled && cancelled->awaited)
        abandon(relay, arena, cancelled, RESULT_INTERRUPTED, STR("The client cancelled the call."));
    return (Routing){.forward = value};
}

static Buf begin_list(Arena *arena)
{
    Buf list = buf_new(arena);
    json_open_array(&list, NULL);
    return list;
}

/* Missing if it is empty. */
static Json end_list(Buf *list)
{
    json_close_array(list);
    return list->len > 2 ? json_written(list) : (Json){0};
}

static bool is_batch(Json value)
{
    return json_kind(value) == JSON_ARRAY && json_exists(json_at(value, "0"));
}

/* The gateway's own answers to a batch make a batch of their own. */
static Routing route_batch(Relay *relay, Arena *arena, Json batch)
{
    Buf forwards = begin_list(arena), answers = begin_list(arena);
    for (JsonCursor at = json_each(batch); json_next(&at);) {
        Routing routing = route(relay, arena, at.value);
        json_put_raw(&forwards, NULL, routing.forward);
        json_put_raw(&answers, NULL, routing.answer);
    }
    return (Routing){end_list(&forwards), end_list(&answers)};
}

void relay_refuse(Relay *relay, Str reason)
{
    Arena arena = {0};
    message_send(relay->to_client, message_error(&arena, (Json){0}, RPC_PARSE_ERROR, reason));
    arena_free(&arena);
}

void relay_from_client(Relay *relay, Arena *arena, Str line)
{
    line = str_trim(str_without_bom(line));
    if (line.len == 0)
        return;
    Json value;
    Error error;
    Routing routing;
    if (json_parse_unambiguous(line, &value, &error)) {
        routing = (is_batch(value) ? route_batch : route)(relay, arena, value);
    } else {
        Message message = {.id =
                               json_parse(line, &value, NULL) ? json_get(value, "id") : (Json){0}};
        routing = refusal(arena, &message, RPC_PARSE_ERROR,
                          arena_format(arena, "the message is not valid JSON: %s", error.message));
    }
    message_send(relay->to_server, routing.forward);
    message_send(relay->to_client, routing.answer);
}

static Json with_claim(const Relay *relay, Arena *arena, Json tool)
{
    Str name = json_get_string(arena, tool, "name");
    Json claim = name.len ? relay->gate.claim_schema(relay->gate.context, arena, name) : (Json){0};
    if (!json_exists(claim))
        return tool;
    Json schema = json_get(tool, "inputSchema");
    if (json_kind(schema) != JSON_OBJECT)
        schema = JSON_LITERAL("{\"type\":\"object\"}");
    Buf required = begin_list(arena);
    for (JsonCursor at = json_each(json_get(schema, "required")); json_next(&at);)
        if (!json_is(at.value, "_claim"))
            json_put_raw(&required, NULL, at.value);
    json_put_text(&required, NULL, "_claim");
    Json properties = json_with(arena, json_get(schema, "properties"), "_claim", claim);
    schema = json_with(arena, schema, "properties", properties);
    schema = json_with(arena, schema, "required", end_list(&required));
    return json_with(arena, tool, "inputSchema", schema);
}

static Json with_claims(const Relay *relay, Arena *arena, const Message *answer)
{
    Buf tools = begin_list(arena);
    bool changed = false;
    for (JsonCursor at = json_each(json_get(answer->result, "tools")); json_next(&at);) {
        Json tool = with_claim(relay, arena, at.value);
        changed |= tool.ptr != at.value.ptr;
        json_put_raw(&tools, NULL, tool);
    }
    if (!changed)
        return answer->whole;
    return json_with(arena, answer->whole, "result",
                     json_with(arena, answer->result, "tools", end_list(&tools)));
}

static void record_answer(Relay *relay, Arena *arena, const Request *request, const Message *answer)
{
    Json task = json_at(answer->result, "task.taskId");
    bool shows_nothing = !json_count(json_get(answer->result, "content")) &&
                         !json_exists(json_get(answer->result, "structuredContent"));
    Json words = json_get(answer->error, "message");
    if (json_kind(answer->result) <= JSON_NULL && json_exists(answer->error))
        record(relay, arena, request, RESULT_ERROR, json_exists(words) ? words : answer->error);
    else if (shows_nothing && json_exists(task))
        add_request(relay, REQUEST_CALL, (Json){0}, task_sequel(arena, task), request->call);
    else if (shows_nothing && json_is(json_get(answer->result, "resultType"), "input_required"))
        add_request(relay, REQUEST_CALL, (Json){0}, input_sequel(arena, &request->call),
                    request->call);
    else
        record(relay, arena, request, RESULT_OK, answer->result);
}

/* What the client gets in its place; missing if it is rubbish. */
static Json take_from_server(Relay *relay, Arena *arena, Json value)
{
    Message message;
    if (!message_read(arena, value, &message))
        return (Json){0};
    relay->has_spoken = true;
    Request *request = json_exists(message.method) ? NULL : find_request(relay, arena, message.id);
    if (!request)
        return value;
    if (request->kind == REQUEST_LIST)
        value = with_claims(relay, arena, &message);
    else if (request->kind == REQUEST_CALL)
        record_answer(relay, arena, request, &message);
    remove_request(relay, request);
    return value;
}

bool relay_from_server(Relay *relay, Arena *arena, Str line)
{
    Json value;
    line = str_trim(str_without_bom(line));
    if (!json_parse(line, &value, NULL))
        return line.len == 0;
    if (is_batch(value)) {
        Buf batch = begin_list(arena);
        for (JsonCursor at = json_each(value); json_next(&at);)
            json_put_raw(&batch, NULL, take_from_server(relay, arena, at.value));
        value = end_list(&batch);
    } else {
        value = take_from_server(relay, arena, value);
    }
    message_send(relay->to_client, value);
    return json_exists(value);
}

void relay_doubt(Relay *relay)
{
    for (Request *each = relay->oldest; each && relay->doubted < relay->awaited;
         each = each->newer) {
        relay->doubted += each->awaited && !each->doubted;
        each->doubted = each->awaited;
    }
}

void relay_give_up(Relay *relay, Arena *arena, bool only_doubted, Str reason)
{
    for (Request *each = relay->oldest; each; each = each->newer)
        if (only_doubted ? each->doubted : each->awaited) {
            abandon(relay, arena, each, RESULT_ERROR, reason);
            message_send(relay->to_client,
                         message_error(arena, each->id, RPC_INTERNAL_ERROR, reason));
        }
}

void relay_free(Relay *relay)
{
    for (Request *each = relay->oldest, *next; each; each = next) {
        next = each->newer;
        free(each);
    }
    relay->oldest = relay->newest = NULL;
}
