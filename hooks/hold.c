#include "hooks/hold.h"

#include "base/system/detach.h"
#include "base/text/text.h"
#include "ledger/redact/redact.h"
#include "observer/calls/approvals.h"

enum { LONGEST_VALUE = 150 };

static StrList rules_to_approve(const Gate *gate)
{
    StrList rules = {0};
    for (size_t i = 0; i < gate->ruling.findings.count; i++) {
        const Finding *finding = &gate->ruling.findings.items[i];
        if (finding->action == DECISION_HOLD && (finding->always || !gate->mode))
            str_list_add(gate->run->arena, &rules, finding->rule);
    }
    return rules;
}

static Str rejection(Arena *arena, const Finding *finding, const Record *answer)
{
    Str note = json_get_string(arena, record_body(answer), "reason");
    return arena_format(
        arena, "hooktally: a person rejected this call (%.*s)%s%s Do not try it another way.",
        STR_ARG(finding->rule), note.len ? ": " : ".", gate_sentence(arena, note).ptr);
}

static Str queueing(Arena *arena, const Finding *finding, Str ticket)
{
    return arena_format(
        arena,
        "%s It is queued as ticket %.*s: once a person has run `hooktally approve "
        "%.*s`, the same call will go through. You cannot approve it yourself: go on "
        "with other work, and tell the user the ticket.",
        gate_explain(arena, "held this call for review", finding).ptr, STR_ARG(ticket),
        STR_ARG(ticket));
}

Str hold_settle(Gate *gate, const Finding *finding, Draft *call)
{
    HookRun *run = gate->run;
    Arena *arena = run->arena;
    StrList rules = rules_to_approve(gate);
    Str subject = approval_subject(run->session, arena, &run->event.call, run->world.cwd);
    Str ticket = str_take(subject, TICKET_LENGTH);
    Record answer;
    TicketState state =
        approval_state(run->session, arena, subject, &rules, gate->facts.now_ms, &answer);
    if (gate->spent_earlier && outcome_is(gate->earlier.outcome, OUTCOME_APPROVED)) {
        gate->outcome = OUTCOME_APPROVED;
    } else if (state == TICKET_APPROVED) {
        gate->outcome = OUTCOME_APPROVED;
        json_put_int(&call->head, "approval", answer.seq);
        gate->spends = true;
    } else if (run->event.can_ask) {
        gate->outcome = OUTCOME_ASKED;
        run->reply.kind = REPLY_ASK;
        run->reply.reason = gate_explain(arena, "wants a person to confirm this call", finding);
    } else {
        bool rejected = state == TICKET_REJECTED;
        gate->outcome = rejected ? OUTCOME_BLOCKED : OUTCOME_QUEUED;
        run->reply.kind = REPLY_BLOCK;
        run->reply.reason =
            rejected ? rejection(arena, finding, &answer) : queueing(arena, finding, ticket);
        json_put_str(&call->body, "ticket", ticket);
        json_put_str(&call->body, "subject", subject);
        return state == TICKET_NEW ? ticket : STR("");
    }
    return STR("");
}

/* The command gets each value as a variable and as JSON, and never inside its own text. */
static void offer(Detached *notifier, Buf *json, const char *key, const char *variable, Str value)
{
    Str safe = text_line(json->arena, value, LONGEST_VALUE);
    json_put_str(json, key, safe);
    str_list_add(json->arena, &notifier->environment,
                 arena_format(json->arena, "HOOKTALLY_%s=%s", variable, safe.ptr));
}

void hold_notify(const Gate *gate, const Finding *finding, Str ticket)
{
    HookRun *run = gate->run;
    Arena *arena = run->arena;
    Str command = json_string(arena, policy_setting(run->policy, "notify"));
    if (command.len == 0)
        return;
    const char *argv[] = {
        "/bin/sh", "-c", arena_cstr(arena, command), "hooktally-notify", arena_cstr(arena, ticket),
        NULL};
    Detached notifier = {.argv = argv};
    Str what = gate->subject.command.len ? gate->subject.command : finding->subject;
    Buf json = buf_new(arena);
    json_open_object(&json, NULL);
    offer(&notifier, &json, "ticket", "TICKET", ticket);
    offer(&notifier, &json, "session", "SESSION", run->event.session);
    offer(&notifier, &json, "tool", "TOOL", run->event.call.tool);
    offer(&notifier, &json, "rule", "RULE", finding->rule);
    offer(&notifier, &json, "reason", "REASON", finding->reason);
    offer(&notifier, &json, "what", "WHAT", redact(run->home, arena, STR(""), what, NULL));
    json_close_object(&json);
    buf_add_char(&json, '\n');
    notifier.input = buf_str(&json);
    Error error;
    if (!detach(&notifier, &error))
        run->reply.notice = arena_format(arena, "hooktally: notify: %s", error.message);
}
