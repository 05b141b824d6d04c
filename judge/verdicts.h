/* `verdict` records: writing them and finding them again. docs/review.md gives their fields.
 *
 * A verdict on one of this home's sessions joins that session's chain. One on anybody else's goes
 * into a session of this home named "review-<id>", and the verdicts that came with a bundle are not
 * read, since the machine under review wrote them. */
#ifndef JUDGE_VERDICTS_H
#define JUDGE_VERDICTS_H

#include "judge/backend.h"
#include "ledger/home.h"

typedef struct {
    int64_t seq; /* of its record; 0 until it has one */
    SeqRange range;
    Str last;             /* the hash of the range's last record, which ties it to one history */
    Str rubric, reviewer; /* digests */
    Str backend, model, summary;
    ReviewFindingList findings;    /* every quote verified */
    ReviewFindingList unsupported; /* the others */
    int64_t sent, trimmed, erased; /* records */
    ReviewUsage usage;
} ReviewVerdict;
typedef LIST(ReviewVerdict) ReviewVerdictList;

/* The session that holds the verdicts on one, given by its id, that is not this home's. */
Str verdicts_holder_apart(Arena *arena, Str subject);

/* Those on this very history whose bodies are still there, oldest first. It verifies a holder that
 * is not the subject. */
bool verdicts_read(Arena *arena, const Home *home, const Evidence *evidence,
                   ReviewVerdictList *verdicts, Error *error);
/* Appends and seals it. *verdict then is the record as stored, redacted, and lives in `arena`. */
bool verdict_store(Arena *arena, Home *home, const StoredSession *subject, bool closed,
                   ReviewVerdict *verdict, Error *error);

void review_usage_put(Buf *out, ReviewUsage usage);
void review_usage_add(ReviewUsage *total, ReviewUsage more);

#endif
