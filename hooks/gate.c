#include "hooks/gate.h"

#include "base/system/clock.h"
#include "base/text/text.h"
#include "hooks/claims.h"
#include "hooks/hold.h"
#include "hooks/keeping.h"
#include "hooks/provenance.h"
#include "ledger/pause.h"
#include "ledger/redact/redact.h"
#include "observer/calls/approvals.h"
#include "observer/calls/calls.h"
#include "observer/calls/handover.h"
#include "policy/retry.h"

enum { LONGEST_ADVICE = 4000 };

const char *gate_mode(const HookRun *run, int64_t now_ms)
{
    if (policy_observes(run->policy))
        return "observe";
    return !policy_locks_mode(run->policy) && pause_end_ms(run->home, now_ms) ? "paused" : NULL;
}

Str gate_sentence(Arena *arena, Str text)
{
    Str line = text_line(arena, text, LONGEST_ADVICE);
    /* A full stop after an address or a command would be taken for a part of it. */
    Str last_word = str_skip(line, str_find_last_char(line, ' ') + 1);
    bool is_plain = last_word.len > 0;
    for (size_t i = 0; i < last_word.len; i++)
        is_plain = is_plain && is_letter(last_word.ptr[i]);
    return arena_format(arena, "%.*s%s", STR_ARG(line), is_plain ? "." : "");
}

Str gate_explain(Arena *arena, const char *verb, const Finding *finding)
{
    Str reason = gate_sentence(arena, finding->reason);
    Str instead = gate_sentence(arena, finding->instead);
    return arena_format(arena, "hooktally %s (%.*s)%s%s%s%s", verb, STR_ARG(finding->rule),
                        reason.len ? ": " : ".", reason.ptr, instead.len ? " " : "", instead.ptr);
}

bool gate_store_policy(HookRun *run, Error *error)
{
    Str digest = policy_digest(run->policy);
    return home_has_policy(run->home, digest) ||
           home_store_policy(run->home, digest, policy_snapshot(run->arena, run->policy), error);
}

static void gather_denials(Gate *gate)
{
    Arena *arena = gate->run->arena;
    RecordList stopped = approvals_stopped_calls(gate->run->session, arena);
    struct Denials *denials = ARENA_NEW(arena, struct Denials);
    for (const Record *call = stopped.items; denials->calls.count < stopped.count; call++)
        *LIST_PUSH(arena, &denials->calls) = (Denial){call->seq, call->tool, record_body(call)};
    if (stopped.count)
        denials->command =
            redact(gate->run->home, arena, STR("command"), gate->subject.command, NULL);
    denials->input_digest = gate->input_digest;
    gate->facts.denials = denials;
}

static bool gather_and_decide(Gate *gate, Error *error)
{
    HookRun *run = gate->run;
    if (!subject_analyse(&run->world, &run->event.call, &gate->subject, error))
        return false;
    gate->subject.agent = run->event.agent;
    gate->subject.agent_type = run->event.agent_type;
    claims_gather(gate); /* first, as it takes the claim out of the call */
    provenance_gather(gate);
    if (run->session)
        gather_denials(gate);
    gate->keeping = keeping_before_call(run, &gate->subject);
    return decide(run->policy, &gate->subject, &gate->facts, &gate->ruling, error);
}

/* Not being able to decide stops the call in any mode, under a rule of its own. */
static void judge(Gate *gate)
{
    Error error;
    if (gather_and_decide(gate, &error))
        return;
    Arena *arena = gate->run->arena;
    ruling_add(
        arena, &gate->ruling,
        (Finding){.rule = STR("gate.undecided"),
                  .action = DECISION_DENY,
                  .always = true,
                  .reason = arena_format(arena, "It could not be judged: %s.", error.message),
                  .instead = STR("Split it into smaller, simpler calls.")});
}

/* Sets the outcome and the reply. Returns the ticket if a new one was issued. */
static Str settle(Gate *gate, const Finding *enforced, Draft *call)
{
    HookRun *run = gate->run;
    gate->outcome = gate->ruling.decision >= DECISION_HOLD ? OUTCOME_OBSERVED : OUTCOME_PASSED;
    if (enforced && enforced->action == DECISION_HOLD && run->session)
        return hold_settle(gate, enforced, call);
    if (enforced && enforced->action == DECISION_DENY) {
        gate->outcome = OUTCOME_BLOCKED;
        run->reply.kind = REPLY_BLOCK;
        run->reply.reason = gate_explain(run->arena, "denied this call", enforced);
    }
    return STR("");
}

/* A later delivery may pass where the first did not, because the first made a file the session's
 * own. Any other change of answer makes it a call of its own. */
static bool repeats_earlier(const Gate *gate)
{
    const Record *earlier = &gate->first.record;
    Str outcome = outcome_name(gate->outcome);
    Decision first;
    if (!earlier->seq || !decision_from_name(earlier->decision, &first))
        return false;
    if (gate->outcome == OUTCOME_APPROVED)
        return gate->first.shares && str_eq(earlier->outcome, outcome);
    if (gate->ruling.decision == first)
        return str_eq(earlier->outcome, outcome);
    return gate->ruling.decision < first && gate->outcome == OUTCOME_PASSED &&
           !outcome_is(earlier->outcome, OUTCOME_STOPPED) &&
           json_is_str(record_head(earlier, "policy"), policy_digest(gate->run->policy));
}

/* A borrowed delivery comes with every call, so it leaves no record and no second explanation. */
static bool record_repeat(const Gate *gate, Error *error)
{
    HookRun *run = gate->run;
    Finding first = {.rule = json_raw_string(json_at(gate->first.record.rules, "0"))};
    if (gate->first.borrowed && run->reply.kind == REPLY_BLOCK)
        run->reply.reason = gate_explain(run->arena, "stopped this call", &first);
    if (gate->first.borrowed)
        return hook_commit(run, SEAL_WHEN_DUE, error);
    Draft repeat = hook_draft(run, KIND_DETAIL, "repeat");
    repeat.tool = run->event.call.tool;
    repeat.call = run->event.call.id;
    session_append(run->session, &repeat);
    return hook_commit(run, SEAL_WHEN_DUE, error);
}

static bool record_call(Gate *gate, Draft *call, Error *error)
{
    HookRun *run = gate->run;
    if (repeats_earlier(gate))
        return record_repeat(gate, error);
    ToolCall identified = run->event.call;
    if (identified.id.len == 0)
        identified.id = calls_make_id(run->session, run->arena);
    ruling_write_summary(&gate->ruling, &call->head);
    json_put_str(&call->head, "outcome", outcome_name(gate->outcome));
    json_put_some(&call->head, "mode", str_from(gate->mode));
    json_put_str(&call->head, "policy", policy_digest(run->policy));
    delivery_mark(&run->event, call);
    call_describe(call, &identified, gate->input_digest, &run->world, &gate->subject.effects);
    ruling_write_findings(&gate->ruling, &call->body);
    json_put_some(&call->body, "permission_mode", run->event.permission_mode);
    json_put_some(&call->body, "policy_problem", policy_problem(run->policy));
    provenance_record(gate, call);
    claims_record(gate, call);
    if (run->reply.kind != REPLY_BLOCK)
        keeping_open_call(gate->keeping, call);
    if (gate->spends)
        delivery_mark_spending(&run->event, call, run->program);
    if (!gate_store_policy(run, error))
        return false;
    session_append(run->session, call);
    if (run->reply.kind != REPLY_BLOCK)
        handover_leave(run->home, run->arena, run->event.session, &identified);
    return hook_commit(run, SEAL_WHEN_DUE, error);
}

/* A denial still denies. For the rest the policy chooses, and nothing can be queued. */
static void answer_unrecorded(Gate *gate, const Finding *enforced, const Error *cause)
{
    HookRun *run = gate->run;
    Decision own = enforced ? enforced->action : DECISION_PASS;
    Decision fallback = policy_unrecorded(run->policy);
    Str problem = arena_format(
        run->arena, "hooktally could not record this call: %s. `hooktally doctor` gives the cure.",
        text_line(run->arena, str_from(cause->message), LONGEST_ADVICE).ptr);
    run->reply.notice = problem;
    if (own == DECISION_DENY || (own < DECISION_HOLD && fallback < DECISION_HOLD))
        return;
    run->reply = (Reply){
        .kind = fallback != DECISION_DENY && hold_may_ask(run) ? REPLY_ASK : REPLY_BLOCK,
        .reason = own == DECISION_HOLD
                      ? arena_format(run->arena, "%s %s",
                                     gate_explain(run->arena, "held this call", enforced).ptr,
                                     problem.ptr)
                      : problem};
}

bool gate_call(HookRun *run, Error *error)
{
    Gate gate = {.run = run, .facts.now_ms = clock_now_ms()};
    Draft call = hook_draft(run, KIND_CALL, run->event.skill ? "skill" : NULL);
    call.tool = run->event.call.tool;
    bool opened = hook_open_session(run, error);
    gate.mode = gate_mode(run, gate.facts.now_ms);
    hook_tell_policy_problem(run);
    if (opened) {
        gate.input_digest = call_input_digest(run->arena, run->home, &run->event.call);
        gate.first =
            delivery_find(run->session, &run->event, &call, gate.input_digest, run->program);
    }
    judge(&gate);
    const Finding *enforced = ruling_strictest(&gate.ruling, gate.mode != NULL);
    Str ticket = settle(&gate, enforced, &call);
    claims_reply(&gate);
    bool recorded = opened && record_call(&gate, &call, error);
    keeping_finish(gate.keeping, recorded);
    if (!recorded)
        answer_unrecorded(&gate, enforced, error);
    else if (ticket.len || (gate.outcome == OUTCOME_ASKED && !gate.first.record.seq))
        hold_notify(&gate, enforced, ticket);
    return true;
}
