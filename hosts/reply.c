#include "hosts/reply.h"

#include "base/json/json_write.h"

enum { STATUS_BLOCK = 2 };

static bool is_stop(const Event *event)
{
    return event->kind == EVENT_STOP || event->kind == EVENT_AGENT_STOP;
}

/* The event's name if the model gets context from its reply; else empty. */
static Str context_event(const Event *event)
{
    bool gemini = event->host == HOST_GEMINI;
    switch (event->kind) {
    case EVENT_SESSION_START: return STR("SessionStart");
    case EVENT_PROMPT: return gemini ? STR("BeforeAgent") : STR("UserPromptSubmit");
    case EVENT_CALL: return gemini || event->skill ? STR("") : STR("PreToolUse");
    case EVENT_RESULT: return event->host_event.len ? event->host_event : STR("PostToolUse");
    case EVENT_AGENT_START: return STR("SubagentStart");
    default: return STR("");
    }
}

/* Claude Code, Codex and Gemini. Only the first takes a new input without an "allow". */
static void put_nested(Buf *out, const Event *event, const Reply *reply)
{
    Str name = context_event(event);
    bool rewrites =
        event->host == HOST_CLAUDE && event->kind == EVENT_CALL && json_exists(reply->input);
    json_put_some(out, "systemMessage", reply->notice);
    if (!name.len || !(reply->kind == REPLY_ASK || reply->context.len || rewrites))
        return;
    json_open_object(out, "hookSpecificOutput");
    json_put_str(out, "hookEventName", name);
    if (reply->kind == REPLY_ASK) {
        json_put_text(out, "permissionDecision", "ask");
        json_put_str(out, "permissionDecisionReason", reply->reason);
    }
    json_put_some(out, "additionalContext", reply->context);
    if (rewrites)
        json_put_value(out, "updatedInput", reply->input);
    json_close_object(out);
}

static void put_proceeding(Buf *out, const Event *event, const Reply *reply)
{
    bool carries_context = context_event(event).len > 0;
    if (event->host == HOST_COPILOT) {
        if (carries_context)
            json_put_some(out, "additionalContext", reply->context);
    } else if (event->host == HOST_CURSOR) {
        if (event->kind == EVENT_SESSION_START || event->kind == EVENT_RESULT)
            json_put_some(out, "additional_context", reply->context);
    } else {
        put_nested(out, event, reply);
    }
}

/* Returns the exit status. Copilot and Cursor go on from a stop only if told so in JSON. */
static int put_blocking(Buf *out, const Event *event, Str reason)
{
    if (event->host == HOST_COPILOT && is_stop(event)) {
        json_put_text(out, "decision", "block");
        json_put_str(out, "reason", reason);
        return 0;
    }
    if (event->host == HOST_CURSOR && is_stop(event)) {
        json_put_str(out, "followup_message", reason);
        return 0;
    }
    if (event->host == HOST_COPILOT) {
        json_put_text(out, "permissionDecision", "deny");
        json_put_str(out, "permissionDecisionReason", reason);
    } else if (event->host == HOST_CURSOR) {
        json_put_text(out, "permission", "deny");
        json_put_str(out, "user_message", reason);
        json_put_str(out, "agent_message", reason);
    }
    return STATUS_BLOCK;
}

static Str as_lines(Arena *arena, Str first, Str second)
{
    Buf out = buf_new(arena);
    buf_add(&out, first);
    buf_add_char(&out, '\n');
    if (second.len) {
        buf_add(&out, second);
        buf_add_char(&out, '\n');
    }
    return buf_str(&out);
}

RenderedReply reply_render(Arena *arena, const Event *event, const Reply *reply)
{
    RenderedReply rendered = {0};
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    bool asks = reply->kind == REPLY_ASK && event->can_ask && event->kind == EVENT_CALL;
    if (reply->kind == REPLY_PROCEED || asks) {
        put_proceeding(&out, event, reply);
    } else {
        /* Codex and Gemini run the call if the reason is empty. */
        Str reason = str_trim(reply->reason);
        reason = reason.len ? reason : STR("hooktally: stopped by policy");
        rendered.status = put_blocking(&out, event, reason);
        if (rendered.status)
            rendered.err = as_lines(arena, reason, str_trim(reply->context));
    }
    if (out.len > 1) {
        json_close_object(&out);
        buf_add_char(&out, '\n');
        rendered.out = buf_str(&out);
    }
    return rendered;
}
