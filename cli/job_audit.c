#include "cli/jobs.h"

bool job_audit(const Job *job, Error *error)
{
    (void)job;
    (void)error;
    return true;
}
