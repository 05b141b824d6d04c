#include "cli/jobs.h"

bool job_review(const Job *job, Error *error)
{
    (void)job;
    (void)error;
    return true;
}
