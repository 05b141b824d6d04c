#include "observer/calls/handover.h"

#include <stdio.h>
#include <unistd.h>

#include "base/json/json_member.h"
#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "observer/calls/calls.h"

/* The file is a table of fixed size. A call's digest picks a row, where a new note takes the place
 * of the oldest. */
#define NOTES_FILE "cache/handover"
enum { ROWS = 32, NOTES_IN_A_ROW = 16, ID_SIZE = 208, NOTES_WAIT_MS = 500 };
/* A person may take long over the host's own prompt. */
#define NOTE_LIFE_MS HOUR_MS

typedef struct {
    int64_t left_ms; /* 0 in a free place */
    char digest[40], session[ID_SIZE], call[ID_SIZE];
} Note;

typedef struct {
    int fd;
    int64_t offset;
    Note notes[NOTES_IN_A_ROW];
} Row;

static Str digest_of(Home *home, Arena *arena, const ToolCall *call)
{
    /* Models' APIs allow no other characters in a name, so hosts replace them. */
    Buf tool = buf_new(arena);
    for (const char *c = call->tool.ptr; c < call->tool.ptr + call->tool.len; c++)
        buf_add_char(&tool, (char)(is_alnum(*c) || *c == '-' ? *c : '_'));
    ToolCall bare = {.tool = buf_str(&tool),
                     .input = json_with(arena, call->input, "_claim", (Json){0})};
    return call_input_digest(arena, home, &bare);
}

/* Holds the file's lock until row->fd is closed. Past the file's end, all places are free. */
static bool open_row(const char *path, Str digest, Row *row)
{
    *row = (Row){.fd = file_lock(path, NOTES_WAIT_MS, NULL),
                 .offset = (int64_t)(str_hash(digest) % ROWS * sizeof row->notes)};
    if (row->fd >= 0 && pread(row->fd, row->notes, sizeof row->notes, row->offset) < 0)
        fd_close(&row->fd);
    return row->fd >= 0;
}

static bool write_note(const Row *row, const Note *note)
{
    return fd_write_at(row->fd, (Str){(const char *)note, sizeof *note},
                       row->offset + (note - row->notes) * (int64_t)sizeof *note);
}

void handover_leave(Home *home, Arena *arena, Str session, const ToolCall *call)
{
    if (!str_starts(call->tool, STR("mcp__")) || str_starts(call->id, STR(GATEWAY_CALL_PREFIX)))
        return;
    Str digest = digest_of(home, arena, call), path = home_path(home, arena, NOTES_FILE);
    Row row;
    if (!open_row(path.ptr, digest, &row) &&
        !(folder_make(arena_cstr(arena, path_parent(path)), 0700, NULL) &&
          open_row(path.ptr, digest, &row)))
        return;
    Note *note = row.notes;
    for (Note *each = row.notes; each < row.notes + NOTES_IN_A_ROW; each++)
        note = each->left_ms < note->left_ms ? each : note;
    *note = (Note){.left_ms = clock_now_ms()};
    snprintf(note->digest, sizeof note->digest, "%.*s", STR_ARG(digest));
    snprintf(note->session, ID_SIZE, "%.*s", STR_ARG(session_id_clean(arena, session)));
    snprintf(note->call, ID_SIZE, "%.*s", STR_ARG(record_name(arena, call->id)));
    write_note(&row, note);
    fd_close(&row.fd);
}

#define NOTE_TEXT(member) ((Str){member, strnlen(member, sizeof(member))})

static Str policy_of_open_call(Home *home, Arena *arena, const Note *note)
{
    Session *session = session_open(home, NOTE_TEXT(note->session), OPEN_TO_READ, NULL);
    Record call;
    bool is_open = session && calls_find(session, arena, NOTE_TEXT(note->call), &call) &&
                   !outcome_is(call.outcome, OUTCOME_STOPPED) &&
                   !calls_find_result(session, arena, NOTE_TEXT(note->call), NULL);
    session_close(session);
    return is_open ? json_raw_string(record_head(&call, "policy")) : STR("");
}

Str handover_take(Home *home, Arena *arena, const ToolCall *call)
{
    Str path = home_path(home, arena, NOTES_FILE), policy = STR("");
    if (!file_exists(path.ptr) || !home_load_key(home, false, NULL))
        return policy;
    Str digest = digest_of(home, arena, call);
    Row row;
    if (!open_row(path.ptr, digest, &row))
        return policy;
    int64_t oldest_ms = clock_now_ms() - NOTE_LIFE_MS;
    for (Note *note = row.notes; !policy.len && note < row.notes + NOTES_IN_A_ROW; note++) {
        if (note->left_ms < oldest_ms || !str_eq(NOTE_TEXT(note->digest), digest))
            continue;
        note->left_ms = 0;
        if (write_note(&row, note))
            policy = policy_of_open_call(home, arena, note);
    }
    fd_close(&row.fd);
    return policy;
}
