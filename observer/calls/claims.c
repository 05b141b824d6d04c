#include "observer/calls/claims.h"

#include "observer/folds.h"

static Str pair(Arena *arena, Str agent, Str tool)
{
    Str who = record_name(arena, agent), what = record_name(arena, tool);
    return arena_format(arena, "%.*s\n%.*s", STR_ARG(who), STR_ARG(what));
}

Str claims_waiting(Session *session, Arena *arena, Str agent, Str tool)
{
    Fact fact;
    Record record;
    if (!session_fact(session, "claim", pair(arena, agent, tool), &fact) || !fact.number ||
        !session_record_at(session, arena, fact.offset, &record))
        return STR("");
    return json_source(json_get(record_body(&record), "stated_claim"));
}

int64_t claims_failures(Session *session, Arena *arena, Str agent, Str tool)
{
    Fact failures, spoke;
    if (!session_fact(session, "claim-failures", pair(arena, agent, tool), &failures))
        return 0;
    bool forgiven =
        session_fact(session, "claim-prompt", STR(""), &spoke) && spoke.offset > failures.offset;
    return forgiven ? 0 : failures.number;
}

static void fold_use(Session *session, Arena *scratch, const Record *record, Json way)
{
    Str key = pair(scratch, record->agent, record->tool);
    if (session_fact(session, "claim", key, NULL))
        session_note(session, "claim", key, (Fact){.offset = record->offset});
    /* A call without a claim learns nothing about the facts, so it spends none of the budget. */
    if (json_is(way, "none"))
        return;
    int64_t before = claims_failures(session, scratch, record->agent, record->tool);
    bool failed = json_is_true(record_head(record, "claim_failed")) &&
                  !outcome_is(record->outcome, OUTCOME_APPROVED);
    if (failed || before)
        session_note(session, "claim-failures", key,
                     (Fact){record->offset, failed ? before + 1 : 0});
}

void claims_fold(Session *session, Arena *scratch, const Record *record)
{
    if (record_is(record, KIND_PROMPT) && str_is(record->source, "hook") &&
        json_is(record_head(record, "origin"), "human"))
        session_note(session, "claim-prompt", STR(""), (Fact){.offset = record->offset});
    if (!record_is(record, KIND_CALL) || !str_contains(record->head, STR("\"claim")))
        return;
    Json way = record_head(record, "claim");
    if (json_exists(way))
        fold_use(session, scratch, record, way);
    Str tool = json_raw_string(record_head(record, "claim_for"));
    if (tool.len && !outcome_is(record->outcome, OUTCOME_STOPPED))
        session_note(session, "claim", pair(scratch, record->agent, tool),
                     (Fact){record->offset, 1});
}
