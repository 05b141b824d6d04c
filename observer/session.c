#include "observer/session.h"

#include "base/system/clock.h"
#include "ledger/reader.h"
#include "observer/calls/credentials.h"
#include "observer/folds.h"

/* How much of the ledger one opening folds at most. The time keeps the lock brief on a busy
 * machine too; a reader holds none. */
static const struct {
    int64_t bytes, ms;
} slices[] = {[OPEN_BRIEFLY] = {4 << 20, 800},
              [OPEN_PATIENTLY] = {4 << 20, 25},
              [OPEN_TO_READ] = {32 << 20, HOUR_MS}};

/* Longer than a waiter's longest pause, so that each gets a try. */
enum { PAUSE_BETWEEN_SLICES_US = 5000 };

static void fold(Session *session, const Record *record)
{
    static Fold *const folds[] = {calls_fold,       folders_fold, approvals_fold, deliveries_fold,
                                  ingest_fold,      values_fold,  closing_fold,   claims_fold,
                                  credentials_fold, changes_fold};
    if (record_is(record, KIND_SESSION) && str_in(record->event, "start end"))
        session_note(session, "ended", STR(""),
                     (Fact){record->offset, str_is(record->event, "end")});
    for (size_t i = 0; i < COUNT_OF(folds); i++)
        folds[i](session, &session->scratch, record);
    arena_reset(&session->scratch);
}

/* Facts are worthless under another key or other folds. */
static uint64_t cache_owner(const Home *home)
{
    return fact_key_bits(keyed_digest(&home->key, "cache", STR(""))) + FOLDS_VERSION;
}

static FactMark committed_mark(const Chain *chain)
{
    return (FactMark){chain->size, chain->committed.offset,
                      str_hash(digest_hex_str(&chain->committed.hash))};
}

static bool mark_is_in_ledger(Session *session, FactMark mark)
{
    const Chain *chain = &session->ledger.chain;
    if (mark.size >= chain->size)
        return mark.size == chain->size && mark.last_hash == committed_mark(chain).last_hash;
    Record last;
    return session_record_at(session, &session->scratch, mark.last_offset, &last) &&
           last.next == mark.size && str_hash(last.hash) == mark.last_hash;
}

/* Folds one slice of records from the mark on, and returns the new mark. */
static FactMark fold_stored(Session *session, FactMark mark, SessionMode mode)
{
    const Chain *chain = &session->ledger.chain;
    int64_t end = mark.size + slices[mode].bytes, deadline_ms = clock_steady_ms() + slices[mode].ms;
    RecordReader reader = {
        .fd = -1, .lines = lines_open(chain->fd, mark.size, chain->size, RECORD_LINE_LIMIT)};
    bool spent = false;
    for (Record record; !spent && reader_next(&reader, &record);) {
        record.body_checked = json_exists(record_body(&record));
        fold(session, &record);
        mark = (FactMark){record.next, record.offset, str_hash(record.hash)};
        spent = mark.size >= end || clock_steady_ms() > deadline_ms;
    }
    if (!spent && !reader.lines.failure)
        mark = committed_mark(chain);
    reader_close(&reader);
    return mark;
}

/* Returns whether another slice would get further. */
static bool catch_up(Session *session, SessionMode mode)
{
    FactTable *facts = &session->facts;
    int64_t size = session->ledger.chain.size;
    Str folder = home_session_path(session->home, &session->memory, session->id, "cache");
    facts_open(facts, &session->memory, folder, cache_owner(session->home), mode != OPEN_TO_READ);
    if (facts->header.mark.size > 0 && !mark_is_in_ledger(session, facts->header.mark))
        facts_forget_all(facts);
    FactMark mark = facts->header.mark;
    int64_t start = mark.size;
    session->facts_known = size - start <= slices[mode].bytes || mode == OPEN_PATIENTLY;
    if (!session->facts_known || start == size)
        return false;
    mark = fold_stored(session, mark, mode);
    facts_commit(facts, mark);
    session->facts_known = mark.size == size && !facts->broken;
    return mode == OPEN_PATIENTLY && mark.size < size && mark.size > start && facts->writable &&
           !facts->broken;
}

static Session *open_ledger(Home *home, Str id, SessionMode mode, Error *error)
{
    Arena memory = {0};
    Session *session = ARENA_NEW(&memory, Session);
    *session = (Session){.memory = memory,
                         .home = home,
                         .ledger = {.lock = -1, .chain.fd = -1},
                         .facts = {.recent_fd = -1, .file.fd = -1}};
    Arena *arena = &session->memory;
    session->id = session_id_clean(arena, id);
    bool opened =
        mode == OPEN_TO_READ
            ? home_load_key(home, false, error) &&
                  chain_open_to_read(&session->ledger.chain, arena,
                                     home_session_path(home, arena, session->id, LEDGER_FILE),
                                     error)
            : ledger_open(&session->ledger, arena, home, session->id,
                          mode == OPEN_PATIENTLY ? VERB_LOCK_WAIT_MS : LOCK_WAIT_MS, error);
    if (opened)
        return session;
    session_close(session);
    return NULL;
}

Session *session_open(Home *home, Str id, SessionMode mode, Error *error)
{
    for (;;) {
        Session *session = open_ledger(home, id, mode, error);
        if (!session || !catch_up(session, mode))
            return session;
        session_close(session);
        clock_sleep_us(PAUSE_BETWEEN_SLICES_US);
    }
}

void session_close(Session *session)
{
    if (!session)
        return;
    facts_close(&session->facts);
    ledger_close(&session->ledger);
    arena_free(&session->scratch);
    Arena memory = session->memory;
    arena_free(&memory);
}

bool session_is_empty(const Session *session)
{
    const Chain *chain = &session->ledger.chain;
    if (chain->tip.seq != 1)
        return chain->tip.seq == 0;
    /* A first write that was torn or not synced leaves only its repair record. */
    Arena arena = {0};
    Record first;
    bool only_repair =
        session_record_at(session, &arena, 0, &first) && record_is(&first, KIND_REPAIR);
    arena_free(&arena);
    return only_repair;
}

bool session_has_begun(Home *home, Str id)
{
    Session *session = open_ledger(home, id, OPEN_TO_READ, NULL);
    bool begun = session && !session_is_empty(session);
    session_close(session);
    return begun;
}

bool session_has_ended(Session *session)
{
    Fact fact;
    return session_fact(session, "ended", STR(""), &fact) && fact.number;
}

Record session_append(Session *session, Draft *draft)
{
    draft->earlier = credentials_met(session);
    Record record = chain_add(&session->ledger.chain, draft);
    if (session->facts_known)
        fold(session, &record);
    return record;
}

bool session_commit(Session *session, Sealing sealing, Error *error)
{
    const Chain *chain = &session->ledger.chain;
    if (!ledger_commit(&session->ledger, sealing, error))
        return false;
    if (session->facts.broken ||
        (session->facts_known && chain->size != session->facts.header.mark.size))
        facts_commit(&session->facts, committed_mark(chain));
    return true;
}

bool session_record_at(const Session *session, Arena *arena, int64_t offset, Record *record)
{
    return chain_record_at(&session->ledger.chain, arena, offset, record);
}

bool session_fact(Session *session, const char *purpose, Str value, Fact *fact)
{
    Fact unwanted;
    bool found = session->facts_known &&
                 facts_find(&session->facts, keyed_digest(&session->home->key, purpose, value),
                            fact ? fact : &unwanted);
    session->facts_known = session->facts_known && !session->facts.broken;
    return found;
}

void session_note(Session *session, const char *purpose, Str value, Fact fact)
{
    facts_put(&session->facts, keyed_digest(&session->home->key, purpose, value), fact);
}

bool session_fact_record(Session *session, Arena *arena, const char *purpose, Str value,
                         Record *record)
{
    Fact fact;
    return session_fact(session, purpose, value, &fact) &&
           session_record_at(session, arena, fact.offset, record);
}
