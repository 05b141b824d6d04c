#include "audit/sign/settle.h"

#include "audit/verify/seal_table.h"
#include "ledger/ledger.h"

static bool settle(Arena *arena, Home *home, const StoredSession *session, int64_t sealed,
                   Error *error)
{
    Ledger ledger;
    if (!chain_open_to_read(&ledger.chain, arena, session->path, error))
        return false;
    chain_close(&ledger.chain);
    if (ledger.chain.committed.seq <= sealed)
        return true;
    if (!ledger_open(&ledger, arena, home, session->id, VERB_LOCK_WAIT_MS, error))
        return false;
    bool done = ledger_commit(&ledger, SEAL_NOW, error);
    ledger_close(&ledger);
    return done;
}

bool sessions_settle(Home *home, const StoredSessionList *sessions, Error *error)
{
    Arena arena = {0}, scratch = {0};
    Archive *archive = archive_of_home(&arena, home->path);
    const SealTable *seals = sessions->count == 1
                                 ? seal_table_load_one(&arena, archive, sessions->items[0].id)
                                 : seal_table_load(&arena, archive);
    bool done = true;
    /* On a broken chain of seals, one more would only add to what has to be explained. */
    for (size_t i = 0; done && seals->check.state == CHAIN_INTACT && i < sessions->count; i++) {
        const StoredSession *session = &sessions->items[i];
        done = settle(&scratch, home, session, seals_reach(seal_table_find(seals, session->id)),
                      error);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    arena_free(&arena);
    return done;
}
