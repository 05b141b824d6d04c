#include "hooks/claims.h"

#include "ledger/redact/redact.h"
#include "observer/calls/claims.h"
#include "observer/provenance/values.h"
#include "policy/claims/claims.h"

static Intent current_intent(const HookRun *run)
{
    Record first;
    bool started = run->session && session_record_at(run->session, run->arena, 0, &first);
    if (claims_profile(run->policy) < PROFILE_FULL)
        return (Intent){0};
    return intent_find(run->arena, run->policy, run->event.session, run->world.repo.project,
                       started ? record_time_ms(&first) : 0);
}

/* What the agent stated for this call with `hooktally claim`; empty if nothing. */
static Str stated_before(const Gate *gate)
{
    const HookRun *run = gate->run;
    if (gate->first.shares && json_is(record_head(&gate->first.record, "claim"), "command"))
        return json_source(json_get(record_body(&gate->first.record), "claim"));
    return claims_waiting(run->session, run->arena, run->event.agent, run->event.call.tool);
}

static void ask_ledger(Gate *gate, ClaimFacts *facts)
{
    HookRun *run = gate->run;
    const Event *event = &run->event;
    UntrustedSources sources = {0};
    facts->session_known = values_untrusted_sources(run->session, run->arena, &sources);
    for (size_t i = 0; i < sources.count; i++)
        *LIST_PUSH(run->arena, &facts->untrusted) =
            (ContextSource){sources.items[i].tool, sources.items[i].call};
    facts->failures = claims_failures(run->session, run->arena, event->agent, event->call.tool);
    if (facts->claim.way)
        return;
    Str stated = stated_before(gate);
    if (stated.len) {
        facts->claim = (CarriedClaim){"command", stated};
        gate->spends = true;
    }
}

void claims_gather(Gate *gate)
{
    HookRun *run = gate->run;
    ClaimFacts *facts = claims_begin(run->policy, &gate->subject, gate->facts.now_ms);
    if (!facts)
        return;
    facts->intent = current_intent(run);
    if (run->session)
        ask_ledger(gate, facts);
    gate->facts.claims = facts;
}

static bool has_finding(const Ruling *ruling, Str prefix)
{
    for (size_t i = 0; i < ruling->findings.count; i++)
        if (str_starts(ruling->findings.items[i].rule, prefix))
            return true;
    return false;
}

/* The agent wrote it, and a head can be neither redacted nor erased. */
static bool is_tool_name(const HookRun *run, Str name)
{
    for (size_t i = 0; i < name.len; i++)
        if (!is_alnum(name.ptr[i]) && !str_has_char(STR("_-."), name.ptr[i]))
            return false;
    return str_eq(redact(run->home, run->arena, STR(""), name, NULL), name);
}

static void record_stated(const Gate *gate, Draft *call)
{
    Str text = claim_stated(&gate->subject);
    Json claim;
    if (text.len > CLAIM_SIZE_LIMIT || !json_parse_unambiguous(text, &claim, NULL))
        return;
    Str tool = json_get_string(call->arena, claim, "selectedTool");
    if (is_tool_name(gate->run, tool))
        json_put_some(&call->head, "claim_for", record_name(call->arena, tool));
    json_put_raw(&call->body, "stated_claim", claim);
}

static void record_used(const Gate *gate, const ClaimFacts *facts, Draft *call)
{
    json_put_text(&call->head, "claim", facts->claim.way ? facts->claim.way : "none");
    if (has_finding(&gate->ruling, STR("claims.")))
        json_put_bool(&call->head, "claim_failed", true);
    Json claim;
    if (json_parse_unambiguous(facts->claim.text, &claim, NULL))
        json_put_raw(&call->body, "claim", claim);
    else
        json_put_some(&call->body, "claim", facts->claim.text);
    json_put_raw(&call->body, "intent", facts->intent.terms);
}

static Str help_for(const Gate *gate, const ClaimFacts *facts)
{
    const HookRun *run = gate->run;
    if (has_finding(&gate->ruling, STR("claims.missing")) ||
        has_finding(&gate->ruling, STR("claims.form")))
        return claims_instructions(run->arena, run->policy, &facts->intent, run->event.call.tool);
    if (has_finding(&gate->ruling, STR("claims.evidence")))
        return claims_evidence(run->arena, run->policy, &facts->intent);
    return STR("");
}

void claims_reply(Gate *gate)
{
    HookRun *run = gate->run;
    if (!gate->facts.claims)
        return;
    if (json_exists(json_get(run->event.call.input, "_claim")))
        run->reply.input = gate->subject.call->input;
    Str help = run->reply.kind == REPLY_PROCEED ? STR("") : help_for(gate, gate->facts.claims);
    /* Not every host passes context on with a refusal, but each passes on the reason. */
    if (help.len && run->reply.kind == REPLY_BLOCK)
        run->reply.reason =
            arena_format(run->arena, "%.*s\n%s", STR_ARG(run->reply.reason), help.ptr);
    else if (help.len)
        run->reply.context = help;
}

void claims_record(const Gate *gate, Draft *call)
{
    if (json_exists(policy_setting(gate->run->policy, "claims.require")))
        record_stated(gate, call);
    if (gate->facts.claims)
        record_used(gate, gate->facts.claims, call);
}

void claims_brief(HookRun *run)
{
    if (!json_exists(policy_setting(run->policy, "claims.require")))
        return;
    Intent intent = current_intent(run);
    run->reply.context = claims_instructions(run->arena, run->policy, &intent, STR(""));
}
