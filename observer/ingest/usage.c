#include "observer/ingest/usage.h"

#include "base/map.h"

#define FACT_USAGE "usage"               /* an id: its latest record */
#define FACT_USAGE_BEFORE "usage-before" /* a seq: the record before it with the same id */
#define FACT_MODEL "model"               /* an agent: the first record with its present model */
#define FACT_FIRST_USAGE "first-usage"   /* "" */

static bool is_cost(const Usage *usage)
{
    return usage->of[USAGE_COST] > 0;
}

void usage_keep_latest(Batch *batch)
{
    Arena scratch = {0};
    Map seen = map_new(&scratch);
    for (size_t i = batch->entries.count; i-- > 0;) {
        Entry *entry = &batch->entries.items[i];
        if (usage_tokens(&entry->usage) && map_put(&seen, entry->usage_id)->number++)
            entry->usage_id = STR("");
    }
    arena_free(&scratch);
}

static Str seq_key(const Record *record)
{
    return (Str){(const char *)&record->seq, sizeof record->seq};
}

static Str model_in_use(Session *session, Arena *arena, Str agent)
{
    Record record;
    return session_fact_record(session, arena, FACT_MODEL, agent, &record)
               ? json_raw_string(record_head(&record, "model"))
               : STR("");
}

void usage_fold(Session *session, const Record *record)
{
    if (!record_is(record, KIND_DETAIL) || !str_in(record->event, "usage model"))
        return;
    Str id = json_raw_string(record_head(record, "reply"));
    Fact here = {.offset = record->offset}, earlier;
    if (json_exists(record_head(record, "total")) &&
        session_fact(session, FACT_USAGE, id, &earlier))
        session_note(session, FACT_USAGE_BEFORE, seq_key(record), earlier);
    if (id.len)
        session_note(session, FACT_USAGE, id, here);
    else
        session_note(session, FACT_MODEL, record->agent, here);
    if (id.len && !session_fact(session, FACT_FIRST_USAGE, STR(""), NULL))
        session_note(session, FACT_FIRST_USAGE, STR(""), here);
}

static Usage total_in(const Record *record)
{
    Json total = record_head(record, "total");
    return usage_read(json_exists(total) ? total : record_head(record, "usage"));
}

/* What had been counted under the id by `until_ms`; false if nothing had. */
static bool counted_in(Session *session, Arena *arena, Str id, int64_t until_ms, Usage *counted)
{
    Record record;
    bool found = session_fact_record(session, arena, FACT_USAGE, id, &record);
    while (found && record_time_ms(&record) > until_ms) {
        Record later = record;
        found = session_fact_record(session, arena, FACT_USAGE_BEFORE, seq_key(&later), &record);
    }
    if (found)
        *counted = total_in(&record);
    return found;
}

/* A parent's running cost may have grown since the fork took it over. */
static bool counted_by_relative(Pass *pass, Str id, bool as_of_fork, Usage *counted)
{
    const Relatives *relatives = pass->relatives;
    Record first;
    int64_t until_ms = INT64_MAX;
    if (as_of_fork && relatives->sessions.count)
        until_ms =
            session_fact_record(pass->session, pass->arena, FACT_FIRST_USAGE, STR(""), &first)
                ? record_time_ms(&first)
                : pass->time_ms;
    for (size_t i = 0; i < relatives->sessions.count; i++)
        if (counted_in(relatives->sessions.items[i], pass->arena, id, until_ms, counted))
            return true;
    return false;
}

static void put_counts(Buf *head, const char *key, const Usage *usage)
{
    json_open_object(head, key);
    if (is_cost(usage))
        json_put_int(head, "cost_microusd", usage->of[USAGE_COST]);
    else
        usage_put(head, usage, false);
    json_close_object(head);
}

static Draft usage_draft(Pass *pass, const Entry *entry, const char *event, Str model)
{
    Draft draft = pass_draft(pass, KIND_DETAIL, event);
    draft.agent = entry->agent;
    json_put_some(&draft.head, "model", record_name(pass->arena, model));
    return draft;
}

static Str model_of(Pass *pass, const Entry *entry)
{
    Str model =
        entry->model.len && !entry->names_model
            ? entry->model
            : model_in_use(pass->session, pass->arena, record_name(pass->arena, entry->agent));
    return model.len ? model : pass->file->transcript.model;
}

static void record_model(Pass *pass, const Entry *entry)
{
    if (entry->model.len == 0 ||
        str_eq(model_of(pass, entry), record_name(pass->arena, entry->model)))
        return;
    Draft draft = usage_draft(pass, entry, "model", entry->model);
    pass_append(pass, &draft);
}

void usage_record(Pass *pass, const Entry *entry)
{
    if (entry->names_model)
        record_model(pass, entry);
    if (entry->usage_id.len == 0 || fork_covers(pass, entry))
        return;
    Str id = record_name(pass->arena, entry->usage_id);
    Usage total = {0};
    bool repeats = counted_in(pass->session, pass->arena, id, INT64_MAX, &total) ||
                   counted_by_relative(pass, id, is_cost(&entry->usage), &total);
    Usage growth = usage_growth(&total, &entry->usage);
    if (usage_tokens(&growth) == 0 && !is_cost(&growth))
        return;
    usage_add(&total, &growth);
    Draft draft = usage_draft(pass, entry, "usage", model_of(pass, entry));
    json_put_str(&draft.head, "reply", id);
    put_counts(&draft.head, "usage", &growth);
    if (repeats)
        put_counts(&draft.head, "total", &total);
    pass_append(pass, &draft);
}
