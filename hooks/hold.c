#include "hooks/hold.h"

#include "hooks/notify.h"
#include "observer/calls/approvals.h"

bool hold_may_ask(const HookRun *run)
{
    return run->event.can_ask && !json_is(policy_setting(run->policy, "approvals.ask"), "never");
}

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
        "%s It is waiting as ticket %.*s: once a person has run `hooktally approve "
        "%.*s`, the same call will go through. You cannot approve it yourself: go on "
        "with other work, and tell the user the ticket.",
        gate_explain(arena, "held this call", finding).ptr, STR_ARG(ticket), STR_ARG(ticket));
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
    if (gate->first.shares && outcome_is(gate->first.record.outcome, OUTCOME_APPROVED)) {
        gate->outcome = OUTCOME_APPROVED;
    } else if (state == TICKET_APPROVED) {
        gate->outcome = OUTCOME_APPROVED;
        json_put_int(&call->head, "approval", answer.seq);
        gate->spends = true;
    } else if (hold_may_ask(run)) {
        gate->outcome = OUTCOME_ASKED;
        run->reply.kind = REPLY_ASK;
        run->reply.reason = gate_explain(arena, "held this call for you to decide", finding);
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

void hold_notify(const Gate *gate, const Finding *finding, Str ticket)
{
    HookRun *run = gate->run;
    Str what = gate->subject.command.len ? gate->subject.command : finding->subject;
    Str named = what.len ? what : run->event.call.tool;
    notify(run, &(Notice){.event = ticket.len ? NOTICE_TICKET : NOTICE_WAITING,
                          .message = arena_format(run->arena, "%s%.*s is waiting: %.*s",
                                                  ticket.len ? "Ticket " : "A prompt",
                                                  STR_ARG(ticket), STR_ARG(named)),
                          .ticket = ticket,
                          .rule = finding->rule,
                          .reason = finding->reason,
                          .what = what});
}
