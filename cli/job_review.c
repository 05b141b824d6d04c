#include "cli/jobs.h"
#include "cli/review/settings.h"
#include "judge/own_session.h"

static bool run(const Job *job, const Summary *summary, Error *error)
{
    Review review = {.arena = job->arena, .home = job->home};
    if (!review_settings_read(&(Invocation){.arena = job->arena}, job->policy, &review.settings,
                              error))
        return false;
    review_add_summary(&review, summary);
    bool ran = review_plan(&review, error) && review_run(&review, NULL, NULL, error);
    review_close(&review);
    const SessionReview *session = review.sessions.items[0];
    if (ran && session->omissions.count)
        return fail(error, "%s", session->omissions.items[0].reason.ptr);
    return ran;
}

bool job_review(const Job *job, Error *error)
{
    Str wanted = json_raw_string(policy_setting(job->policy, "review.at_end"));
    if (!job->closed || !str_in(wanted, "flagged always"))
        return true;
    Summary summary = {0};
    if (!source_find(job->arena, job->home->path, job->session, &summary.stored))
        return true;
    if (!summary_read(job->arena, &summary, error))
        return false;
    if (is_reviewers_own(job->arena, job->home, &summary.stored) ||
        (str_is(wanted, "flagged") && !review_flags_of(&summary)))
        return true;
    return run(job, &summary, error) || fail_within(error, JOB_NOT_REVIEWED);
}
