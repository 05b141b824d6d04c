/* One session's chain, open for appending under its lock.
 *
 * Most writers want observer/session.h, which also keeps the session's facts. Records appended
 * here alone are folded into those by the next session_open(). */
#ifndef LEDGER_LEDGER_H
#define LEDGER_LEDGER_H

#include "ledger/chain.h"

#define LEDGER_FILE "ledger.jsonl"
#define CACHE_FOLDER "cache" /* in the home, and in each session's folder */

typedef enum {
    SEAL_WHEN_DUE, /* at the first record, and every 256 records or 5 minutes */
    SEAL_NOW,
    SEAL_CLOSED, /* now, and the seal says that the session has ended */
    SEAL_LATER   /* a bulk writer, which seals after its last batch */
} Sealing;

/* A verb or a detached worker can outwait a queue of hooks that each compare files. */
enum { VERB_LOCK_WAIT_MS = 20000 };

typedef struct {
    Chain chain;
    int lock;
    bool sealed; /* the last commit added a seal */
    bool ended;  /* the session is over, so its cache goes when the ledger is closed */
} Ledger;

/* Creates the session if it is new. `id` has been through session_id_clean(). */
bool ledger_open(Ledger *ledger, Arena *arena, Home *home, Str id, int64_t wait_ms, Error *error);
/* Makes the records from chain_add() durable, then seals. A seal that is merely due may fail
 * without failing the commit, since the next one covers the same records. */
bool ledger_commit(Ledger *ledger, Sealing sealing, Error *error);
/* Drops whatever was not committed. */
void ledger_close(Ledger *ledger);
/* Deletes the cache of a session that is not open here, under its lock. */
void ledger_drop_cache(Home *home, Arena *arena, Str id);

#endif
