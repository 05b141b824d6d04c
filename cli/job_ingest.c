/* Works off the transcripts that were too long for a hook. */
#include "cli/jobs.h"
#include "ledger/work.h"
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
    if (!ingest_run(&ingest, error))
        return false;
    work_queue_remove(job->home, READ_QUEUE, job->arena, job->session);
    return true;
}
