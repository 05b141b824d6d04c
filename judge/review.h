/* Reviewing sessions: add them, plan, run, read the outcomes, close.
 *
 * Whatever a session holds ends up under a verdict or in an omission that says why not. A failure
 * stores nothing, so the next run tries that part again. Nothing here prints. */
#ifndef JUDGE_REVIEW_H
#define JUDGE_REVIEW_H

#include "judge/verdicts.h"

enum { MOST_JOBS = 64 };

typedef struct {
    Backend backend;
    Rubric rubric;
    int64_t budget_tokens; /* estimated, for all the prompts together */
    int64_t result_bytes;
    int64_t jobs;
    bool with_files;  /* diffs and instruction files are sent too */
    bool again;       /* earlier verdicts cover nothing */
    bool any_verdict; /* they count whatever their model and rubric */
} ReviewSettings;

typedef struct {
    SeqRange range; /* zeros for the whole session */
    Str reason;
    bool over_budget; /* else something went wrong */
} Omission;

typedef struct {
    StoredSession stored;
    const void *about; /* whatever else the caller knows of it */
    Str title;
    int64_t flags; /* the gate's; no verdict changes them, and they put a session first */
    int64_t ended_ms;

    ReviewVerdictList verdicts; /* earlier ones too, by range */
    LIST(Omission) omissions;
    size_t requests;   /* planned, and after the run, made */
    ReviewUsage usage; /* of this run */

    bool closed;
    Evidence evidence;
    Arena memory; /* the evidence */
} SessionReview;

typedef struct {
    SessionReview *session;
    ReviewPart part;
    int64_t tokens;
} ReviewRequest;

typedef struct {
    Arena *arena;
    Home *home;
    ReviewSettings settings;
    LIST(SessionReview *) sessions;
    LIST(ReviewRequest) requests;
    int64_t tokens; /* of the planned requests */
    size_t room;    /* bytes for the exhibits of one request */
} Review;

/* The caller then sets `title`, `flags` and `ended_ms`, if it knows them. */
SessionReview *review_add(Review *review, const StoredSession *session);
/* Verifies and reads each session, and fits what has no verdict yet into the budget. It writes
 * nothing, and fails only if the settings leave no room for evidence. */
bool review_plan(Review *review, Error *error);
ReviewPrompt review_prompt(Arena *arena, const Review *review, const ReviewRequest *request);
/* Sends the requests and stores the verdicts. `tick`, which may be NULL, is called on this thread a
 * few times a second. It fails only if it cannot begin. */
typedef void ReviewTick(void *context, size_t done, size_t total);
bool review_run(Review *review, ReviewTick *tick, void *context, Error *error);
void review_close(Review *review);

/* Whether some part has a verdict, and nobody has looked at the whole since. */
bool review_lacks_last_pass(const SessionReview *session);
#define LAST_PASS_TITLE "the last pass over the whole session"

/* Notes records that have no verdict. Neighbours with one reason become one. */
void review_omit(Review *review, SessionReview *session, Omission omission);

#endif
