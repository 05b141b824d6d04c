/* A session made ready for review. */
#ifndef JUDGE_EVIDENCE_H
#define JUDGE_EVIDENCE_H

#include "audit/verify/source.h"
#include "judge/exhibit.h"
#include "ledger/home.h"
#include "ledger/record.h"

typedef struct {
    int64_t offset;
    Digest hash;
    size_t exhibit; /* its position plus one; 0 if the record is not shown */
} RecordPlace;

typedef struct {
    size_t result; /* bytes of a result's text that are kept, half from each end */
    size_t line;   /* bytes that any exhibit must fit in */
} EvidenceLimits;

typedef struct {
    Arena *arena;
    const StoredSession *session;
    EvidenceLimits limits;
    LIST(Exhibit) exhibits;   /* by seq */
    LIST(RecordPlace) places; /* of every record: items[seq - 1] */
    int64_t end;              /* where the last of them ends */
    Map secrets;              /* the digests of those that were redacted from it */
} Evidence;

/* Reads the first `records` records, which the caller has verified. */
bool evidence_load(Arena *arena, const StoredSession *session, int64_t records,
                   EvidenceLimits limits, Evidence *evidence, Error *error);
/* Adds what the ledger lacks, redacted: the diff of each change, and the project's instruction
 * files if no transcript showed them. It reads nothing for a session that is not `home`'s own,
 * since another machine's records must not choose which of our files are sent. */
bool evidence_add_files(Evidence *evidence, Home *home, Error *error);

/* NULL if there is no such record, or it is not shown. */
Exhibit *evidence_exhibit(const Evidence *evidence, int64_t seq);

/* These fail if the ledger no longer holds what was read, as after an erasure. Any thread may call
 * them. */
bool evidence_record(Arena *arena, const Evidence *evidence, int64_t seq, Record *record,
                     Error *error);
bool evidence_is_current(const Evidence *evidence, Error *error);

/* Whether the session's ledger is in this home, and is no copy. */
bool session_is_own(Arena *arena, const Home *home, const StoredSession *session);

#endif
