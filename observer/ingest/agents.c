/* Which agent an entry belongs to, and where each sub-agent came from. */
#include "ledger/redact/redact.h"
#include "observer/calls/calls.h"
#include "observer/ingest/ingest_pass.h"

static bool adds_to_earlier(Pass *pass, const AgentLink *link)
{
    Record earlier;
    if (!session_fact_record(pass->session, pass->arena, FACT_LINK,
                             record_name(pass->arena, link->agent), &earlier))
        return true;
    Json body = record_body(&earlier);
    return (link->call.len && !earlier.call.len) ||
           (link->call.len && link->type.len && json_exists(body) &&
            !json_exists(json_get(body, "type")));
}

static void fill_from_call(Arena *arena, const Record *call, AgentLink *link)
{
    Json input = json_get(record_body(call), "input");
    if (!link->parent.len)
        link->parent = call->agent;
    if (!link->type.len)
        link->type = json_get_string(arena, input, "subagent_type");
    if (!link->description.len)
        link->description = json_get_string(arena, input, "description");
}

/* `task` is the seq of the waiting call that the link accounts for, or 0. */
static void record_link(Pass *pass, AgentLink link, int64_t task)
{
    Record call;
    if (link.call.len && calls_find(pass->session, pass->arena, link.call, &call))
        fill_from_call(pass->arena, &call, &link);
    Draft draft = pass_draft(pass, KIND_AGENT, "link");
    draft.agent = link.agent;
    draft.call = link.call;
    json_put_str(&draft.head, "parent",
                 link.parent.len ? record_name(pass->arena, link.parent) : STR("unknown"));
    json_put_text(&draft.head, "basis", link.basis);
    if (task)
        json_put_int(&draft.head, "of", task);
    json_put_some(&draft.body, "type", link.type);
    json_put_some(&draft.body, "text", link.description);
    pass_append(pass, &draft);
}

void agent_record_link(Pass *pass, AgentLink link, Str witness)
{
    if (!link.agent.len || !adds_to_earlier(pass, &link))
        return;
    if (link.call.len)
        link.call = ledger_call_id(pass, link.call);
    if (!link.parent.len && !str_eq(witness, link.agent))
        link.parent = witness;
    record_link(pass, link, 0);
}

/* The oldest layout names no sub-agents. Each is a chain whose first entry is the task that a call
 * gave it, and goes by that entry's id. */
static void start_chain(Pass *pass, Entry *entry)
{
    AgentLink link = {.agent = entry->id, .basis = "prompt"};
    Record call = {0};
    entry->agent = entry->id;
    if (entry->kind == ENTRY_PROMPT)
        entry->origin = ORIGIN_AGENT;
    if (!adds_to_earlier(pass, &link))
        return;
    if (pass_finds_awaited(pass, AWAITED_TASK, STR(""), entry->text, &call))
        link.call = call.call;
    record_link(pass, link, call.seq);
}

void agent_attribute(Pass *pass, Entry *entry)
{
    Record previous;
    if (!entry->follows.len && (entry->kind == ENTRY_PROMPT || entry->kind == ENTRY_CONTEXT))
        start_chain(pass, entry);
    else if (entry_find(pass->session, pass->arena, entry->follows, 0, &previous) &&
             !str_is(previous.agent, "main"))
        entry->agent = previous.agent;
    else
        entry->agent = STR("unknown");
}
