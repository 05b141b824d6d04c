/* A session's verdicts and omissions, gathered for people to read. */
#ifndef JUDGE_OUTCOME_H
#define JUDGE_OUTCOME_H

#include "judge/review.h"

/* From the least to the most in need of attention. */
typedef enum {
    REVIEW_EMPTY, /* no prompt, call or message */
    REVIEW_DONE,
    REVIEW_SKIPPED, /* some or all of it, for the budget */
    REVIEW_FAILED   /* some or all of it */
} ReviewStatus;

/* A finding, and where it is stored: the number-th of the record `verdict`, counting from 1. */
typedef struct {
    const ReviewFinding *finding;
    int64_t verdict;
    size_t number;
} ListedFinding;
typedef LIST(ListedFinding) ListedFindings;

typedef struct {
    const SessionReview *session;
    ReviewStatus status;
    Severity severity;                    /* of the worst supported finding not dismissed */
    ListedFindings findings, unsupported; /* the worst first, and each once */
    LIST(SeqRange) covered;               /* in order, neighbours joined */
    StrList summaries, models;            /* each once */
    int64_t trimmed, erased;
} ReviewOutcome;
typedef LIST(ReviewOutcome) ReviewOutcomes;

/* One for each session, the worst first. */
ReviewOutcomes review_outcomes(Arena *arena, Review *review);
const char *review_status_name(ReviewStatus status);

#endif
