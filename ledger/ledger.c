#include "ledger/ledger.h"

#include <errno.h>

#include "base/system/clock.h"
#include "base/system/path.h"
#include "ledger/reserve.h"
#include "ledger/seals.h"

enum { RECORDS_PER_SEAL = 256, MINUTES_PER_SEAL = 5 };

static int lock_session(Arena *arena, Str path, int64_t wait_ms, Error *error)
{
    Error cause;
    int lock = file_lock(path.ptr, wait_ms, &cause);
    if (lock < 0 && cause.code == ENOENT &&
        folder_make(arena_cstr(arena, path_parent(path)), 0700, &cause))
        lock = file_lock(path.ptr, wait_ms, &cause);
    if (lock < 0 && error)
        *error = cause;
    return lock;
}

bool ledger_open(Ledger *ledger, Arena *arena, Home *home, Str id, int64_t wait_ms, Error *error)
{
    *ledger = (Ledger){.lock = -1, .chain.fd = -1};
    if (!home_load_key(home, true, error))
        return false;
    ledger->lock = lock_session(arena, home_session_path(home, arena, id, "lock"), wait_ms, error);
    Str path = home_session_path(home, arena, id, LEDGER_FILE);
    if (ledger->lock >= 0 && chain_open(&ledger->chain, arena, home, path, id, error))
        return true;
    fd_close(&ledger->lock);
    return false;
}

/* Fixed boundaries in count and time, so that nothing needs to remember the last seal. */
static bool seal_is_due(const Chain *chain)
{
    int64_t period_ms = MINUTES_PER_SEAL * MINUTE_MS;
    return chain->committed.seq == 0 ||
           chain->committed.seq / RECORDS_PER_SEAL != chain->tip.seq / RECORDS_PER_SEAL ||
           chain->modified_ms / period_ms != clock_now_ms() / period_ms;
}

bool ledger_commit(Ledger *ledger, Sealing sealing, Error *error)
{
    Chain *chain = &ledger->chain;
    bool required = sealing == SEAL_NOW || sealing == SEAL_CLOSED;
    ledger->sealed = false;
    if (chain->tip.seq == 0 || (chain->pending.len == 0 && !required))
        return true;
    bool due = required || (sealing == SEAL_WHEN_DUE && seal_is_due(chain));
    if (!chain_commit(chain, due ? SYNC_FULL : SYNC_DATA, error))
        return false;
    if (due) {
        ledger->sealed =
            seals_add(chain->home, chain->session, chain->committed, sealing == SEAL_CLOSED, error);
        chain->modified_ms = clock_now_ms();
        ledger->ended = sealing == SEAL_CLOSED;
        reserve_at_least(chain->home, reserve_needed(chain->size, chain->committed.seq));
    }
    return ledger->sealed || !required;
}

void ledger_close(Ledger *ledger)
{
    const Chain *chain = &ledger->chain;
    if (ledger->ended && ledger->lock >= 0)
        folder_remove(
            home_session_path(chain->home, chain->arena, chain->session, CACHE_FOLDER).ptr, NULL);
    chain_close(&ledger->chain);
    fd_close(&ledger->lock);
}

void ledger_drop_cache(Home *home, Arena *arena, Str id)
{
    const char *cache = home_session_path(home, arena, id, CACHE_FOLDER).ptr;
    if (!file_exists(cache))
        return;
    int lock = file_lock(home_session_path(home, arena, id, "lock").ptr, LOCK_WAIT_MS, NULL);
    if (lock >= 0)
        folder_remove(cache, NULL);
    fd_close(&lock);
}
