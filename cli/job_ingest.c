#include "cli/jobs.h"

bool job_ingest(const Job *job, Error *error)
{
    (void)job;
    (void)error;
    return true;
}
