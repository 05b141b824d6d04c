#include "judge/own_session.h"

#include "base/system/file.h"
#include "base/system/path.h"
#include "ledger/reader.h"

bool is_reviewers_own(Arena *arena, Home *home, const StoredSession *session)
{
    Record first;
    int fd = file_open_regular(session->path.ptr, NULL, NULL);
    bool is_read = fd >= 0 && record_read_at(arena, fd, session->start, &first);
    fd_close(&fd);
    if (!is_read)
        return false;
    Json body = record_body(&first);
    int64_t began_ms = record_time_ms(&first);
    return review_ticket_holds(arena, home, json_get_string(arena, body, "review"), began_ms) ||
           review_ticket_holds(arena, home, path_name(json_get_string(arena, body, "cwd")),
                               began_ms);
}
