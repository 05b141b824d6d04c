/* Works off the transcripts that were too long for a hook. */
#include "cli/jobs.h"
#include "observer/ingest/ingest.h"
#include "policy/past.h"

bool job_ingest(const Job *job, Error *error)
{
    Ingest ingest = {.arena = job->arena,
                     .home = job->home,
                     .session = job->session,
                     .judge = PAST_JUDGE(job->policy),
                     .ended = job->closed,
                     .revisit = true};
    return ingest_run(&ingest, error);
}
