/* A session open for appending, with its facts: what its records so far establish.
 *
 * Facts are a table from (purpose, value) to two numbers, in the session's cache/. Only the
 * functions in observer/folds.h write them, each from one stored record at a time, so the same
 * code keeps them current and rebuilds them. They change in step with the ledger: a record and its
 * facts are committed together or not at all. The table holds keyed digests, never the values. */
#ifndef OBSERVER_SESSION_H
#define OBSERVER_SESSION_H

#include "ledger/ledger.h"
#include "observer/facts.h"

typedef enum {
    OPEN_BRIEFLY,   /* a hook: if the facts are far behind, go on without them */
    OPEN_PATIENTLY, /* a verb: rebuild them, letting go of the lock between slices */
    OPEN_TO_READ    /* no lock and no writes, so it may be open beside another session */
} SessionMode;

typedef struct {
    Arena memory; /* freed on close */
    Home *home;
    Str id;
    Ledger ledger;
    FactTable facts;
    bool facts_known; /* if not, every look-up finds nothing, and that means "unknown" */
    Arena scratch;
} Session;

/* `id` is the host's. Except with OPEN_TO_READ, it creates the session and holds its lock. */
Session *session_open(Home *home, Str id, SessionMode mode, Error *error);
/* Drops whatever was not committed. NULL is allowed. */
void session_close(Session *session);

/* The first record of a session must be of kind `session`. */
bool session_is_empty(const Session *session);
/* Whether a session that is not open has its first record. It takes no lock and reads no facts. */
bool session_has_begun(Home *home, Str id);
/* Whether its latest start has been followed by an end. */
bool session_has_ended(Session *session);
/* Adds a record and folds it, so later look-ups see it. The result is in the draft's arena. */
Record session_append(Session *session, Draft *draft);
/* One write and one sync for all that was appended. After a failure, close the session. */
bool session_commit(Session *session, Sealing sealing, Error *error);
/* Copies the record at a fact's offset into `arena`. */
bool session_record_at(const Session *session, Arena *arena, int64_t offset, Record *record);

/* `purpose` is a short constant that keeps one fold's values apart from another's. `fact` may be
 * NULL. A look-up costs one SHA-256 and at most one read. */
bool session_fact(Session *session, const char *purpose, Str value, Fact *fact);
/* For folds only. It replaces what was noted before. */
void session_note(Session *session, const char *purpose, Str value, Fact fact);
/* The record that a fact's `offset` points to. */
bool session_fact_record(Session *session, Arena *arena, const char *purpose, Str value,
                         Record *record);

#endif
