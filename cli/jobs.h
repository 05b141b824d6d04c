/* What `hooktally work` does for a session, detached from the hook that asked for it.
 *
 * The jobs run in this order. Each finds out for itself whether anything is due, so running one
 * twice does no harm. A failure is written to work.log and does not stop the next job. */
#ifndef CLI_JOBS_H
#define CLI_JOBS_H

#include "ledger/home.h"
#include "policy/load/policy.h"

/* A line of the log is "TIME SESSION: MESSAGE". A failed review's message starts as below. */
#define JOB_LOG "work.log"
#define JOB_NOT_REVIEWED "not reviewed"

typedef struct {
    Arena *arena;
    Home *home;
    Policy *policy; /* as it applies in the session's folder */
    Str session;
    bool closed; /* the session has ended */
} Job;

/* job_close() may follow a failure too. */
bool job_open(Job *job, Arena *arena, Home *home, Str session, Error *error);
void job_close(Job *job);

bool job_ingest(const Job *job, Error *error);
bool job_audit(const Job *job, Error *error);
bool job_review(const Job *job, Error *error);

/* Reads every transcript that waits for the worker, beside one that is running or in place of one
 * that died. It goes on after a failure; what stays unread is on the record as a gap. */
bool jobs_finish_reading(Arena *arena, Home *home, Error *error);

#endif
