#include "observer/lineage.h"

#include "observer/provenance/sightings.h"
#include "observer/provenance/values.h"
#include "observer/trail.h"

Lineage lineage_open(Session *session, Arena *arena)
{
    Lineage lineage = {0};
    for (int64_t last_seq = INT64_MAX; session;) {
        lineage.members[lineage.count++] = (Ancestor){session, last_seq};
        Fact fact;
        Record fork;
        if (!session->facts_known)
            break;
        lineage.complete = !session_fact(session, FORKED, STR(""), &fact) || fact.number == 0;
        if (lineage.complete || lineage.count == MOST_ANCESTORS ||
            !session_record_at(session, arena, fact.offset, &fork) || !record_is(&fork, KIND_FORK))
            break;
        Str parent = json_string(arena, record_head(&fork, "parent"));
        last_seq = json_int(record_head(&fork, "parent_seq"), 0);
        session = parent.len ? session_open(session->home, parent, OPEN_TO_READ, NULL) : NULL;
    }
    return lineage;
}

void lineage_close(Lineage *lineage)
{
    while (lineage->count > 1)
        session_close(lineage->members[--lineage->count].session);
}

bool ancestor_record(const Ancestor *ancestor, Arena *arena, int64_t offset, Record *record)
{
    return session_record_at(ancestor->session, arena, offset, record) &&
           record->seq <= ancestor->last_seq;
}

bool ancestor_head(const Ancestor *ancestor, Arena *arena, int64_t offset, Record *record)
{
    enum { USUAL_HEAD = 1024 };
    const Chain *chain = &ancestor->session->ledger.chain;
    char start[USUAL_HEAD];
    if (offset + USUAL_HEAD <= chain->size && fd_read_at(chain->fd, start, sizeof start, offset) &&
        record_parse_head(arena_copy(arena, (Str){start, sizeof start}), record, NULL))
        return record->seq <= ancestor->last_seq;
    return ancestor_record(ancestor, arena, offset, record);
}

static bool lists_tool(const UntrustedSources *sources, Str tool)
{
    for (size_t i = 0; i < sources->count; i++)
        if (str_eq(sources->items[i].tool, tool))
            return true;
    return false;
}

bool values_untrusted_sources(Session *session, Arena *arena, UntrustedSources *sources)
{
    Lineage lineage = lineage_open(session, arena);
    *sources = (UntrustedSources){0};
    for (size_t i = lineage.count; i-- > 0;) {
        const Ancestor *ancestor = &lineage.members[i];
        Fact fact;
        Record result;
        for (int64_t at = 0; trail_at(ancestor->session, UNTRUSTED_TRAIL, at, &fact); at++)
            if (ancestor_head(ancestor, arena, fact.offset, &result) &&
                !lists_tool(sources, result.tool))
                *LIST_PUSH(arena, sources) =
                    (UntrustedSource){result.tool, result.call, result.seq};
    }
    lineage_close(&lineage);
    return lineage.complete;
}
