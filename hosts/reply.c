#include "hosts/reply.h"

bool reply_carries_context(const Event *event)
{
    switch (event->kind) {
    case EVENT_SESSION_START: return true;
    case EVENT_PROMPT:
    case EVENT_AGENT_START: return host_can(event->host, HOST_TELLS_AT_PROMPTS);
    case EVENT_CALL: return host_can(event->host, HOST_TELLS_BEFORE) && !event->skill;
    case EVENT_RESULT: return host_can(event->host, HOST_TELLS_AFTER);
    default: return false;
    }
}

static Str event_name(const Event *event)
{
    const HostEvent *known = event->host->events;
    while (known && known->name[0] && known->kind != event->kind)
        known++;
    return !known || (event->kind == EVENT_RESULT && event->host_event.len) ? event->host_event
                                                                            : str_from(known->name);
}

int reply_put_neutral(Buf *out, const Event *event, const Reply *reply)
{
    if (reply->kind == REPLY_BLOCK)
        return STATUS_BLOCK;
    json_put_some(out, "systemMessage", reply->notice);
    json_put_some(out, "terminalSequence", reply->alert);
    if (reply->kind != REPLY_ASK && !reply->context.len && !json_exists(reply->input) &&
        !json_exists(reply->output))
        return 0;
    json_open_object(out, "hookSpecificOutput");
    json_put_str(out, "hookEventName", event_name(event));
    if (reply->kind == REPLY_ASK) {
        json_put_text(out, "permissionDecision", "ask");
        json_put_str(out, "permissionDecisionReason", reply->reason);
    }
    json_put_some(out, "additionalContext", reply->context);
    json_put_value(out, "updatedInput", reply->input);
    json_put_value(out, "updatedToolOutput", reply->output);
    json_close_object(out);
    return 0;
}

static Reply within_abilities(const Event *event, Reply reply)
{
    Host host = event->host;
    bool calls = event->kind == EVENT_CALL;
    if (reply.kind == REPLY_ASK && !(calls && event->can_ask))
        reply.kind = REPLY_BLOCK;
    /* Some hosts run the call if the reason is empty. */
    reply.reason = str_trim(reply.reason);
    if (!reply.reason.len)
        reply.reason = STR("hooktally: stopped by policy");
    if (reply.kind != REPLY_BLOCK && !reply_carries_context(event))
        reply.context = STR("");
    if (!host_can(host, HOST_SHOWS_LINE))
        reply.notice = STR("");
    if (!host_can(host, HOST_SHOWS_ALERT))
        reply.alert = STR("");
    if (!calls || event->skill || !host_can(host, HOST_REPLACES_INPUT))
        reply.input = (Json){0};
    if (event->kind != EVENT_RESULT || !host_can(host, HOST_REPLACES_OUTPUT))
        reply.output = (Json){0};
    return reply;
}

Str reply_lines(Arena *arena, const Reply *reply)
{
    Str context = str_trim(reply->context);
    Buf out = buf_new(arena);
    buf_add(&out, reply->reason);
    buf_add_char(&out, '\n');
    if (context.len) {
        buf_add(&out, context);
        buf_add_char(&out, '\n');
    }
    return buf_str(&out);
}

RenderedReply reply_render(Arena *arena, const Event *event, const Reply *reply)
{
    Reply able = within_abilities(event, *reply);
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    bool own_form = event->host && event->host->put_reply;
    RenderedReply rendered = {
        .status = (own_form ? event->host->put_reply : reply_put_neutral)(&out, event, &able)};
    if (rendered.status)
        rendered.err = reply_lines(arena, &able);
    if (out.len > 1) {
        json_close_object(&out);
        buf_add_char(&out, '\n');
        rendered.out = buf_str(&out);
    }
    return rendered;
}
