/* How far an export has got: a file with a line for each session and stream.
 *
 * Lines are appended as batches are accepted, the last for a session counts, and the file is
 * compacted on closing. A cursor with no path remembers nothing. FILE.lock keeps a second export
 * out. A line is:
 *
 *     {"cursor":1,"stream":"logs","session":"…","first":"…","seq":42,"hash":"…","bytes":18730} */
#ifndef CLI_EXPORT_CURSOR_H
#define CLI_EXPORT_CURSOR_H

#include "base/error.h"
#include "base/map.h"

typedef struct {
    Str stream; /* "flat", "logs" or "traces" */
    Str session;
    Str first; /* the hash of record 1, since two machines may use one id */
    int64_t seq;
    Str hash;      /* of that record */
    int64_t bytes; /* the ledger's size, if all of it is out; else 0 */
} CursorPosition;

typedef struct {
    Arena *arena;
    Str path;
    int lock, fd;
    Map positions;
    bool grew;
} ExportCursor;

/* Creates the file if need be, and keeps other exports from it. Close it even if this fails. */
bool cursor_open(ExportCursor *cursor, Arena *arena, Str path, Error *error);
/* The stored position with the same stream, session and first hash; else that one at seq 0. */
CursorPosition cursor_find(const ExportCursor *cursor, Arena *arena, CursorPosition start);
/* Durable on return. */
bool cursor_advance(ExportCursor *cursor, const CursorPosition *positions, size_t count,
                    Error *error);
void cursor_close(ExportCursor *cursor);

#endif
