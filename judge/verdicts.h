/* `verdict` records: writing them and finding them again.
 *
 * The head has the records covered, `from` and `to`; `last`, the hash of record `to`; the digests
 * `rubric` and `reviewer`; the counts `findings` and `unsupported`; the worst supported `severity`;
 * and perhaps `scope` ("part" or "whole") and `subject`. The body has `by`, `backend`, `model`,
 * `summary`, `findings`, `unsupported`, `usage`, and counts of the `records` sent and of those
 * `trimmed` or `erased`. It keeps the start of each quote, so `erase` drops it too.
 *
 * A verdict on one of this home's sessions joins that session's chain. One on anybody else's goes
 * into a session of this home named "review-<id>", and the verdicts that came with a bundle are not
 * read, since the machine under review wrote them. */
#ifndef JUDGE_VERDICTS_H
#define JUDGE_VERDICTS_H

#include "judge/backend.h"
#include "ledger/home.h"

typedef enum {
    VERDICT_TO_END,   /* its records were the session's last */
    VERDICT_PART,     /* others followed, so nobody asked whether the task was finished */
    VERDICT_LAST_PASS /* on an outline of them all; it stands in for no part */
} VerdictScope;

typedef struct {
    int64_t seq; /* of its record; 0 until it has one */
    SeqRange range;
    VerdictScope scope;
    Str last;             /* the hash of the range's last record, which ties it to one history */
    Str rubric, reviewer; /* digests */
    Str backend, model, summary;
    ReviewFindingList findings;    /* the supported ones */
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
