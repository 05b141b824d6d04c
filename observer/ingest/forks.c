/* History that a fork copied: finding whose it is, and recording it once, by reference. */
#include "ledger/reader.h"
#include "observer/calls/calls.h"
#include "observer/ingest/ingest_pass.h"
#include "observer/ingest/roots.h"

enum { MOST_RELATIVES = 32, FIRST_ENTRIES_TRIED = 4 };

static bool could_be_copied(const Entry *entry)
{
    return entry->id.len && entry->kind != ENTRY_BOOKKEEPING && entry->kind != ENTRY_LINK;
}

/* The seq of the session's record for the entry; 0 if it has none. */
static int64_t recorded_as(Session *session, Arena *arena, const Entry *entry)
{
    Record record;
    Str call = record_name(arena, entry->call.id);
    bool found = entry->kind == ENTRY_CALL ? calls_find(session, arena, call, &record)
                 : entry->kind == ENTRY_RESULT
                     ? calls_find_result(session, arena, call, &record)
                     : entry_find(session, arena, entry->id, entry->part, &record);
    return found ? record.seq : 0;
}

static Session *owner_of(const Relatives *relatives, Arena *arena, const Entry *entry, int64_t *seq)
{
    for (size_t i = 0; could_be_copied(entry) && i < relatives->sessions.count; i++)
        if ((*seq = recorded_as(relatives->sessions.items[i], arena, entry)))
            return relatives->sessions.items[i];
    return NULL;
}

static Str parent_of(Session *session, Arena *arena)
{
    Record fork;
    return session_fact_record(session, arena, FACT_FORK, STR(""), &fork)
               ? json_raw_string(record_head(&fork, "parent"))
               : STR("");
}

/* NULL if it is not recorded, or if a hook would have to rebuild its facts. */
static Session *open_relative(Ingest *ingest, Str id, bool *postponed)
{
    Session *session = session_open(ingest->home, id, OPEN_TO_READ, NULL);
    if (!session || session->facts_known)
        return session;
    session_close(session);
    if (ingest->budget) {
        *postponed = true;
        return NULL;
    }
    session_close(session_open(ingest->home, id, OPEN_PATIENTLY, NULL));
    return session_open(ingest->home, id, OPEN_TO_READ, NULL);
}

/* Opens the named sessions and their ancestors. Our own forks are left out, lest a parent that is
 * read after its fork be taken for the fork's child. */
static bool open_relatives(Ingest *ingest, StrList *ids, Relatives *relatives)
{
    Arena *arena = ingest->arena;
    Str own = session_id_clean(arena, ingest->session);
    bool postponed = false;
    for (size_t i = 0; i < ids->count && relatives->sessions.count < MOST_RELATIVES; i++) {
        Session *session =
            str_eq(ids->items[i], own) ? NULL : open_relative(ingest, ids->items[i], &postponed);
        if (!session)
            continue;
        Str parent = parent_of(session, arena);
        if (str_eq(parent, own)) {
            session_close(session);
            continue;
        }
        *LIST_PUSH(arena, &relatives->sessions) = session;
        if (parent.len && !str_list_has(ids, parent))
            str_list_add(arena, ids, parent);
    }
    return !postponed;
}

/* Returns how many of the batch's entries were copied. The parent is the owner of the last. */
static int64_t measure_copy(Arena *arena, Arena *scratch, const Batch *batch, Relatives *relatives)
{
    int64_t before = relatives->entries, seq = 0;
    for (size_t i = 0; i < batch->entries.count; i++) {
        const Entry *entry = &batch->entries.items[i];
        Session *owner = owner_of(relatives, scratch, entry, &seq);
        if (!owner)
            continue;
        if (relatives->entries++ == 0)
            relatives->first_entry = arena_copy(arena, entry->id);
        if (!str_eq(relatives->parent, owner->id) || seq > relatives->parent_seq)
            relatives->parent_seq = seq;
        relatives->parent = owner->id;
        relatives->substantial |= entry->kind != ENTRY_CONTEXT;
    }
    return relatives->entries - before;
}

static void find_parent(Arena *arena, BatchRequest request, int64_t from, Relatives *relatives)
{
    Arena scratch = {0};
    Batch batch = {.to = from};
    request.is_unread = NULL;
    while (batch_read(&scratch, &request, batch.to, &batch, NULL) &&
           measure_copy(arena, &scratch, &batch, relatives) > 0)
        arena_reset(&scratch);
    arena_free(&scratch);
}

static void name_candidates(Arena *arena, Str index, const Batch *batch, StrList *ids)
{
    int left = FIRST_ENTRIES_TRIED;
    for (size_t i = 0; i < batch->entries.count; i++) {
        const Entry *entry = &batch->entries.items[i];
        if (entry->origin_session.len && !str_list_has(ids, entry->origin_session) &&
            ids->count < MOST_RELATIVES)
            str_list_add(arena, ids, entry->origin_session);
        if (could_be_copied(entry) && left-- > 0)
            roots_find(arena, index, record_name(arena, entry->id), ids);
    }
}

bool relatives_find(Ingest *ingest, const BatchRequest *request, const Batch *batch,
                    Str fork_parent, Relatives *relatives)
{
    Arena scratch = {0};
    StrList ids = {0};
    Str index;
    bool loaded = fork_parent.len || roots_load(&scratch, ingest->home, ingest->budget, &index);
    if (fork_parent.len)
        str_list_add(&scratch, &ids, fork_parent);
    else if (loaded)
        name_candidates(&scratch, index, batch, &ids);
    StrList kept = {0};
    for (size_t i = 0; i < ids.count; i++)
        str_list_add(ingest->arena, &kept, arena_copy(ingest->arena, ids.items[i]));
    arena_free(&scratch);
    if (!loaded || !open_relatives(ingest, &kept, relatives))
        return false;
    if (!fork_parent.len && relatives->sessions.count)
        find_parent(ingest->arena, *request, batch->from, relatives);
    return true;
}

void relatives_close(Relatives *relatives)
{
    for (size_t i = 0; i < relatives->sessions.count; i++)
        session_close(relatives->sessions.items[i]);
    *relatives = (Relatives){0};
}

void fork_mark_root(Pass *pass, Draft *draft, Str entry_id)
{
    if (!transcript_forks_copy(pass->file->transcript.host))
        return;
    json_put_bool(&draft->head, "root", true);
    roots_add(pass->arena, pass->ingest->home, record_name(pass->arena, entry_id),
              pass->session->id);
    pass->needs_root = false;
}

static Draft fork_draft(Pass *pass, Str parent, int64_t parent_seq, int64_t entries)
{
    Draft fork = pass_draft(pass, KIND_FORK, NULL);
    json_put_text(&fork.head, "basis", "file");
    json_put_str(&fork.head, "parent", session_id_clean(pass->arena, parent));
    json_put_int(&fork.head, "parent_seq", parent_seq);
    json_put_int(&fork.head, "entries", entries);
    return fork;
}

bool fork_covers(Pass *pass, const Entry *entry)
{
    const Relatives *relatives = pass->relatives;
    int64_t seq = 0;
    if (!owner_of(relatives, pass->arena, entry, &seq))
        return false;
    if (session_fact(pass->session, FACT_FORK, STR(""), NULL))
        return true;
    if (!relatives->substantial)
        return false;
    Draft fork = fork_draft(pass, relatives->parent, relatives->parent_seq, relatives->entries);
    json_put_str(&fork.head, "entry", record_name(pass->arena, relatives->first_entry));
    fork_mark_root(pass, &fork, relatives->first_entry);
    pass_append(pass, &fork);
    return true;
}

/* The last record of the session from no later than `time_ms`; 0 if it is not recorded. */
static int64_t seq_at(Pass *pass, Str id, int64_t time_ms)
{
    Str path = home_session_path(pass->ingest->home, pass->arena, session_id_clean(pass->arena, id),
                                 LEDGER_FILE);
    RecordReader reader;
    int64_t seq = 0;
    if (!reader_open(&reader, path.ptr, 0, LINES_TO_END, NULL))
        return 0;
    for (Record record; reader_next(&reader, &record);)
        if (record_time_ms(&record) <= time_ms)
            seq = record.seq;
    reader_close(&reader);
    return seq;
}

void fork_record_named(Pass *pass, const Entry *entry)
{
    if (session_fact(pass->session, FACT_FORK, STR(""), NULL) ||
        str_eq(entry->origin_session, pass->ingest->session))
        return;
    Draft fork = fork_draft(pass, entry->origin_session,
                            seq_at(pass, entry->origin_session, entry->time_ms), 0);
    pass_append(pass, &fork);
}
