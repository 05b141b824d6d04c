#include "cli/mcp/hooked.h"

#include <unistd.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "cli/context.h"
#include "cli/mcp/channel.h"
#include "cli/verb.h"
#include "hosts/tools.h"
#include "observer/calls/handover.h"
#include "policy/claims/claims.h"

enum { REPLY_LIMIT = 16 << 20 };

static Str hook_path(const Hooked *hooked, Arena *arena, Str hook)
{
    return arena_format(arena, "%s/hooktally-%.*s", hooked->executables.ptr, STR_ARG(hook));
}

static Buf begin_payload(const Hooked *hooked, Arena *arena, const char *event)
{
    Buf payload = buf_new(arena);
    json_open_object(&payload, NULL);
    json_put_text(&payload, "hook_event_name", event);
    json_put_str(&payload, "session_id", hooked->session);
    json_put_str(&payload, "cwd", hooked->cwd);
    return payload;
}

static Buf begin_call(const Hooked *hooked, Arena *arena, const char *event, const GatedCall *call)
{
    Buf payload = begin_payload(hooked, arena, event);
    json_put_str(&payload, "tool_use_id",
                 arena_format(arena, "%s-%lld", hooked->run.ptr, (long long)call->number));
    json_put_str(&payload, "tool_name", tool_mcp_name(arena, hooked->server, call->tool));
    json_put_raw(&payload, "tool_input", call->arguments);
    return payload;
}

/* Gives the hook's objection, or nothing if it has none. A hook keeps its own deadline. */
static Str run_hook(const Hooked *hooked, Str hook, Buf *payload)
{
    Arena *arena = payload->arena;
    Str words[] = {hook_path(hooked, arena, hook), STR("--host"), STR("mcp")};
    Child child;
    Error error;
    if (!child_start(arena, &(StrList){.items = words, .count = COUNT_OF(words)}, true, &child,
                     &error))
        return arena_format(arena, "hooktally: %s", error.message);
    json_close_object(payload);
    fd_write(child.input, buf_str(payload));
    fd_close(&child.input);
    Str said = STR("");
    fd_read_all(arena, child.output, REPLY_LIMIT, &said);
    fd_close(&child.output);
    int status = child_status(&child, true);
    said = str_trim(said);
    if (status != 0)
        return said.len ? said
                        : arena_format(arena, "hooktally: %s ended with status %d", words[0].ptr,
                                       status);
    Json reply;
    Str notice =
        json_parse(said, &reply, NULL) ? json_get_string(arena, reply, "systemMessage") : STR("");
    str_eat(&notice, STR("hooktally: "));
    if (notice.len)
        trouble_saying("%.*s", STR_ARG(notice));
    return STR("");
}

/* For the hooks that only record, whose trouble stops nothing. */
static void tell_hook(const Hooked *hooked, Str hook, Buf *payload)
{
    Str objection = run_hook(hooked, hook, payload);
    str_eat(&objection, STR("hooktally: "));
    if (objection.len)
        trouble_saying("%.*s", STR_ARG(objection));
}

/* A gateway may have been given a policy of its own, which the host's hook has not applied. */
static bool was_judged(const Hooked *hooked, Arena *arena, const GatedCall *call)
{
    ToolCall named = {.tool = tool_mcp_name(arena, hooked->server, call->tool),
                      .input = call->arguments};
    Str theirs = handover_take(hooked->home, arena, &named);
    if (theirs.len == 0)
        return false;
    Policy *policy = context_open(arena, hooked->cwd).policy;
    bool same = str_eq(theirs, policy_digest(policy));
    policy_release(policy);
    return same;
}

static Str judge(void *context, Arena *arena, GatedCall *call)
{
    Hooked *hooked = context;
    if (was_judged(hooked, arena, call))
        return STR("");
    if (!hooked->started_ms) {
        hooked->started_ms = clock_now_ms();
        Buf start = begin_payload(hooked, arena, "SessionStart");
        json_put_text(&start, "source", "startup");
        tell_hook(hooked, STR("session"), &start);
    }
    call->number = ++hooked->calls;
    Buf payload = begin_call(hooked, arena, "PreToolUse", call);
    Str objection = run_hook(hooked, STR("pre"), &payload);
    call->began_ms = clock_steady_ms();
    return objection;
}

static void record(void *context, Arena *arena, const GatedCall *call, ResultStatus status,
                   Json outcome)
{
    bool answered = status == RESULT_OK;
    Buf payload = begin_call(context, arena, answered ? "PostToolUse" : "PostToolUseFailure", call);
    json_put_int(&payload, "duration_ms", clock_steady_ms() - call->began_ms);
    if (status == RESULT_INTERRUPTED)
        json_put_bool(&payload, "is_interrupt", true);
    json_put_raw(&payload, answered ? "tool_response" : "error", outcome);
    tell_hook(context, STR("post"), &payload);
}

static Json claim_schema(void *context, Arena *arena, Str tool)
{
    const Hooked *hooked = context;
    Policy *policy = context_open(arena, hooked->cwd).policy;
    Json schema = {0};
    tool = tool_mcp_name(arena, hooked->server, tool);
    if (policy_names(policy, "claims.require", tool)) {
        Intent intent =
            intent_find(arena, policy, hooked->session,
                        world_live(arena, hooked->cwd, STR("")).repo.project, hooked->started_ms);
        schema = claims_tool_schema(arena, policy, &intent, tool);
    }
    policy_release(policy);
    return schema;
}

RelayGate hooked_gate(Hooked *hooked)
{
    return (RelayGate){hooked, judge, record, claim_schema};
}

bool hooked_open(Arena *arena, Str server, Str session, Hooked *hooked, Error *error)
{
    unsigned char chance[4];
    random_bytes(chance, sizeof chance);
    Buf run = buf_new(arena);
    buf_add(&run, STR(GATEWAY_CALL_PREFIX));
    buf_add_hex(&run, chance, sizeof chance);
    *hooked = (Hooked){.server = server,
                       .run = buf_str(&run),
                       .cwd = path_current(arena),
                       .executables = place_executables(arena)};
    hooked->session =
        session.len ? session : arena_format(arena, "%s-%s", hooked->run.ptr, server.ptr);
    for (Str rest = STR("pre post stop session"), hook; str_next(&rest, ' ', &hook);) {
        Str path = hook_path(hooked, arena, hook);
        if (access(path.ptr, X_OK) != 0)
            return fail_errno(error, "cannot run the hook %s", path.ptr);
    }
    Policy *policy = context_open(arena, hooked->cwd).policy;
    hooked->home = home_new(arena, arena_copy(arena, policy_state_folder(policy)));
    policy_release(policy);
    return true;
}

void hooked_close(Hooked *hooked, Arena *arena, const char *failure)
{
    if (!hooked->started_ms)
        return;
    /* The gateway sees no turns, so the whole session is one. */
    Buf stop = begin_payload(hooked, arena, failure ? "StopFailure" : "Stop");
    json_put_some(&stop, "error", str_from(failure));
    tell_hook(hooked, STR("stop"), &stop);
    Buf end = begin_payload(hooked, arena, "SessionEnd");
    json_put_text(&end, "reason", failure ? "server_failed" : "closed");
    tell_hook(hooked, STR("session"), &end);
}
