#include "observer/calls/folders.h"

#include "base/system/path.h"
#include "observer/folds.h"

void folders_write(const SessionFolders *folders, Buf *body)
{
    json_open_object(body, "folders");
    json_put_str(body, "start", folders->start);
    json_put_some(body, "real_start", folders->real_start);
    json_put_some(body, "real_home", folders->real_home);
    if (folders->added.count)
        json_put_list(body, "added", &folders->added);
    json_close_object(body);
}

/* An opening record from an import or an earlier release has only `cwd`. */
static SessionFolders folders_of(Arena *arena, const Record *record)
{
    Json body = record_body(record), stored = json_get(body, "folders");
    if (!json_exists(stored))
        return (SessionFolders){.start = json_get_string(arena, body, "cwd")};
    SessionFolders folders = {.start = json_get_string(arena, stored, "start"),
                              .real_start = json_get_string(arena, stored, "real_start"),
                              .real_home = json_get_string(arena, stored, "real_home")};
    for (JsonCursor at = json_each(json_get(stored, "added")); json_next(&at);)
        str_list_add(arena, &folders.added, json_string(arena, at.value));
    return folders;
}

/* 0 unless the start is all there is to know. */
static int64_t summary(const SessionFolders *folders)
{
    bool plain = !folders->real_start.len && !folders->real_home.len && !folders->added.count;
    return plain ? (int64_t)(str_hash(folders->start) | 1) : 0;
}

void folders_fold(Session *session, Arena *scratch, const Record *record)
{
    if (!record_is(record, KIND_SESSION | KIND_DETAIL) ||
        !str_in(record->event, "start open folders"))
        return;
    SessionFolders folders = folders_of(scratch, record);
    if (path_is_absolute(folders.start))
        session_note(session, "folders", STR(""), (Fact){record->offset, summary(&folders)});
}

bool folders_recall(Session *session, Arena *arena, SessionFolders *folders)
{
    Fact fact = {0}; /* while the facts are being rebuilt, the first record serves */
    Record record;
    if ((!session_fact(session, "folders", STR(""), &fact) && session->facts_known) ||
        (fact.number && fact.number == summary(folders)) ||
        !session_record_at(session, arena, fact.offset, &record))
        return false;
    SessionFolders recorded = folders_of(arena, &record);
    if (!path_is_absolute(recorded.start))
        return false;
    *folders = recorded;
    return true;
}
