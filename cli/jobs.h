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

bool job_ingest(const Job *job, Error *error);
bool job_audit(const Job *job, Error *error);
bool job_review(const Job *job, Error *error);

#endif
