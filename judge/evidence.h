/* A session made ready for review, and the check of a reviewer's quotes against it. */
#ifndef JUDGE_EVIDENCE_H
#define JUDGE_EVIDENCE_H

#include "audit/verify/source.h"
#include "base/hash.h"
#include "judge/answer.h"

/* One record, as the reviewer sees it. */
typedef struct {
    int64_t seq, time_ms;
    Str line;        /* a JSON object and its LF */
    bool is_request; /* the user wrote it */
    bool is_warning; /* a rule stopped or flagged something */
    bool is_result;
    bool is_setting; /* only sets the scene, as a session's start does: no reason for a review */
    bool trimmed, erased;
} Exhibit;

typedef struct {
    int64_t offset;
    Digest hash;
} RecordPlace;

typedef struct {
    const StoredSession *session;
    LIST(Exhibit) exhibits;   /* by seq */
    LIST(RecordPlace) places; /* of every record: items[seq - 1] */
    int64_t end;              /* where the last of them ends */
} Evidence;

typedef struct {
    size_t result; /* bytes of a result's text that are kept, half from each end */
    size_t line;   /* bytes that any exhibit must fit in */
} EvidenceLimits;

/* Reads the first `records` records, which the caller has verified. */
bool evidence_load(Arena *arena, const StoredSession *session, int64_t records,
                   EvidenceLimits limits, Evidence *evidence, Error *error);

/* Fails if the ledger no longer holds all that was read, as after an erasure. */
bool evidence_is_current(const Evidence *evidence, Error *error);

/* Sets `verified` and `problem` on each citation, from the whole record as it is stored. It fails
 * only if a record is no longer what it was. Any thread may call it. */
bool evidence_check(const Evidence *evidence, Answer *answer, Error *error);

#endif
