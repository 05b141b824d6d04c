/* A record in the making. Set the fields, then add members to `head` and `body` with json_put_*().
 *
 * The head holds only enumerations, counters and names passed through record_name(). Whatever a
 * person or an agent wrote goes in the body, as it came: the body is redacted, repaired, cut and
 * salted here, before it is hashed or written. A draft with an empty body gets none. */
#ifndef LEDGER_DRAFT_H
#define LEDGER_DRAFT_H

#include "base/json/json_write.h"
#include "ledger/home.h"
#include "ledger/kinds.h"
#include "ledger/redact/redact.h"

typedef struct {
    Arena *arena;
    RecordKind kind;
    const char *source; /* "hook", "transcript" or "cli" */
    const char *event;  /* what kind of `kind`; may be NULL */
    int64_t time_ms;    /* when it happened; 0 for the moment it is appended */
    Str agent;          /* empty is "unknown" */
    Str host, tool, call;
    Buf head, body;
    EarlierSecrets earlier; /* set by the session that it is appended to */

    bool finished;
    Str stored_body;
    DigestHex body_sha256;
} Draft;

Draft draft_new(Arena *arena, RecordKind kind, const char *source);
/* Does the slow work on the body, which is then fixed. Appending does it too; call it first to
 * keep that work outside the lock. The home's key must be loaded. */
void draft_finish(Draft *draft, Home *home);

#endif
