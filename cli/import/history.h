/* Finding transcripts on the disk, and grouping them into sessions in the order to import them. */
#ifndef CLI_IMPORT_HISTORY_H
#define CLI_IMPORT_HISTORY_H

#include "base/map.h"
#include "hosts/transcript.h"

typedef struct {
    Str id;
    LIST(Transcript) files; /* the main ones first, each kind the oldest first */
    int64_t bytes;
    bool may_be_fork; /* of an earlier one, which must then be imported first */
} PastSession;

/* Why a file was not imported, though nothing is wrong with it. */
typedef enum {
    SKIP_COMPRESSED,
    SKIP_UNKNOWN_FORMAT,
    SKIP_NO_CONVERSATION,
    SKIP_NOT_JSON,
    SKIP_TOO_DEEP,
    SKIP_NOT_ASKED_FOR,
    SKIP_REASONS
} SkipReason;

typedef struct {
    int64_t count;
    Str example; /* a path */
} Skipped;

typedef struct {
    Arena *arena;
    Host host;        /* only this host's; HOST_UNKNOWN for all */
    int64_t since_ms; /* only sessions with a file written since */

    Map seen;  /* real paths */
    Map found; /* session id to PastSession */
    LIST(PastSession *) sessions;
    StrList problems; /* a line for each file or folder that could not be used */
    Skipped skipped[SKIP_REASONS];
    int64_t files, bytes;
} History;

History history_new(Arena *arena);
/* Adds a file with its sub-agents' files, or all transcripts under a folder. A file in a folder
 * that is no transcript is passed over; one that is named is a problem. */
void history_add(History *history, Str path);
/* Fills `sessions`, `files` and `bytes`. A fork comes after the session that it copied. */
void history_finish(History *history);

#endif
