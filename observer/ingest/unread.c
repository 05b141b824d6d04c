#include "observer/ingest/unread.h"

#include "base/map.h"
#include "base/system/path.h"
#include "observer/ingest/ingest_pass.h"

enum { MOST_RECORDS_OF_AN_UNUSED_SESSION = 16 };

typedef struct {
    const Ingest *ingest;
    Session *session;
    Arena *arena;
    Map files; /* each path, to the most bytes that it is known to have held */
} Wanted;

static void want(Wanted *wanted, Str path, int64_t bytes)
{
    if (!path.len)
        return;
    MapEntry *file =
        map_put(&wanted->files, path_is_absolute(path) ? path_real(wanted->arena, path) : path);
    file->number = bytes > file->number ? bytes : file->number;
}

/* A host's own helpers, such as the one that compacts, have no type and name a file that never
 * comes to exist. */
static void want_named(Wanted *wanted)
{
    Record record;
    for (int64_t i = 0; session_fact_record(wanted->session, wanted->arena, FACT_FILES,
                                            (Str){(const char *)&i, sizeof i}, &record);
         i++) {
        Json body = record_body(&record);
        if (!record_is(&record, KIND_AGENT) || json_exists(json_get(body, "type")))
            want(wanted, json_get_string(wanted->arena, body, "transcript"), 0);
    }
}

/* The files that `ingest` found, and those in `*listed`, the session's last list of unread ones. */
static Wanted wanted_so_far(const Ingest *ingest, Session *session, Json *listed)
{
    Arena *arena = ingest->arena;
    Wanted wanted = {ingest, session, arena, map_new(arena)};
    Record last = {0};
    session_fact_record(session, arena, FACT_UNREAD, STR(""), &last);
    *listed = json_get(record_body(&last), "unread");
    for (JsonCursor at = json_each(*listed); json_next(&at);)
        want(&wanted, json_get_string(arena, at.value, "transcript"),
             json_int(json_get(at.value, "bytes"), 0));
    for (size_t i = 0; i < ingest->files.count; i++)
        if (ingest->files.items[i]->status.st_size > 0)
            want(&wanted, ingest->files.items[i]->transcript.path,
                 ingest->files.items[i]->status.st_size);
    return wanted;
}

/* A file that is gone may have moved, and then goes on under the same name. */
static bool is_read(const Wanted *wanted, const MapEntry *file)
{
    struct stat status;
    bool exists = stat(arena_cstr(wanted->arena, file->key), &status) == 0;
    for (size_t i = 0; i < wanted->ingest->files.count; i++) {
        const IngestFile *found = wanted->ingest->files.items[i];
        Str path = found->transcript.path;
        if (found->surveyed && S_ISREG(found->status.st_mode) &&
            (exists ? str_eq(path, file->key) : str_eq(path_name(path), path_name(file->key))))
            return found->position >= file->number;
    }
    return exists && S_ISREG(status.st_mode) && status.st_size == 0 && file->number == 0;
}

/* Returns how many there are. */
static int64_t list_unread(const Wanted *wanted, Buf *list)
{
    int64_t count = 0;
    json_open_array(list, NULL);
    for (size_t i = 0; i < wanted->files.entries.count; i++) {
        const MapEntry *file = &wanted->files.entries.items[i];
        if (is_read(wanted, file))
            continue;
        count++;
        json_open_object(list, NULL);
        json_put_str(list, "transcript", file->key);
        json_put_int(list, "bytes", file->number);
        json_close_object(list);
    }
    json_close_array(list);
    return count;
}

/* Hosts write no transcript for a session that is opened and closed again with nothing said. */
static bool was_never_used(Session *session, Arena *arena)
{
    const Chain *chain = &session->ledger.chain;
    if (chain->tip.seq > MOST_RECORDS_OF_AN_UNUSED_SESSION || !fact_holds(session, FACT_HOOKED))
        return false;
    Record record = {0};
    while (record.seq < chain->tip.seq)
        if (!session_record_at(session, arena, record.next, &record) ||
            !str_in(record.event, "start config hook end"))
            return false;
    return true;
}

static bool has_bytes_left(const Ingest *ingest)
{
    for (size_t i = 0; i < ingest->files.count; i++)
        if (ingest->files.items[i]->position < ingest->files.items[i]->status.st_size)
            return true;
    return false;
}

void unread_describe(Ingest *ingest, Session *session, Str named, Draft *end)
{
    Json listed;
    Wanted wanted = wanted_so_far(ingest, session, &listed);
    if (!was_never_used(session, wanted.arena) ||
        (named.len && file_exists(arena_cstr(wanted.arena, named)))) {
        want_named(&wanted);
        want(&wanted, named, 0);
    }
    Buf list = buf_new(end->arena);
    int64_t count = list_unread(&wanted, &list);
    /* The list may then be short of some files, so the count is made one longer. */
    count += !session->facts_known || (ingest->unfinished && count == 0);
    ingest->unfinished |= !session->facts_known || has_bytes_left(ingest);
    if (count == 0)
        return;
    json_put_int(&end->head, "unread", count);
    json_put_raw(&end->body, "unread", json_written(&list));
}

bool unread_record_progress(const Ingest *ingest, Session *session)
{
    Fact before = {0};
    Json listed;
    session_fact(session, FACT_UNREAD, STR(""), &before);
    Wanted wanted = wanted_so_far(ingest, session, &listed);
    /* If the list was erased, finding no file proves nothing. */
    if (!json_exists(listed) && wanted.files.entries.count == 0)
        return false;
    if ((int64_t)json_count(listed) < before.number)
        want_named(&wanted);
    Buf list = buf_new(ingest->arena);
    int64_t count = list_unread(&wanted, &list);
    if (count >= before.number || ingest->unfinished)
        return false;
    Draft draft = draft_new(ingest->arena, KIND_DETAIL, "transcript");
    draft.event = "read";
    draft.agent = STR("main");
    json_put_int(&draft.head, "unread", count);
    if (count)
        json_put_raw(&draft.body, "unread", json_written(&list));
    session_append(session, &draft);
    return true;
}
