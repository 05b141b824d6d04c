#include "base/system/clock.h"
#include "base/system/file.h"
#include "cli/audit/anchoring.h"
#include "cli/audit/retention.h"
#include "cli/jobs.h"

/* Pruning and finding idle sessions look at every session, so while one runs each is done at most
 * hourly. The time of the file `name` says when it last was. */
static bool is_due(const Job *job, const char *name)
{
    Str stamp = home_path(job->home, job->arena, name);
    struct stat status;
    if (!job->closed && stat(stamp.ptr, &status) == 0 &&
        clock_now_ms() - file_modified_ms(&status) < HOUR_MS)
        return false;
    file_replace(stamp.ptr, STR(""), 0600, SYNC_NONE, NULL);
    return true;
}

static bool prune(const Job *job, Error *error)
{
    Limits limits = retention_limits(job->policy);
    if ((limits.max_age_ms < 0 && limits.max_bytes < 0) || policy_problem(job->policy).len ||
        !is_due(job, "pruned"))
        return true;
    /* The reviewer has still to read this session. */
    limits.spared = job->session;
    limits.unattended = true;
    EraseAct act = {"prune", STR("\"by\":\"policy\""), limits_words(job->arena, limits)};
    Pruning pruning;
    bool done = pruning_plan(job->arena, job->home, limits, &pruning, error) &&
                pruning_apply(job->home, &pruning, act, error);
    if (done && pruning.out_of_reach)
        return fail(error, "%s", limits_out_of_reach(job->arena, limits).ptr);
    return done && (pruning.refused.count == 0 || fail(error, "%s", pruning.refused.items[0].ptr));
}

/* Pruning and bundling add seals, so an anchor comes last and covers them. One also comes before a
 * bundle, so that its timestamp travels in it. */
bool job_audit(const Job *job, Error *error)
{
    Arena *arena = job->arena;
    bool sends_bundles = anchors_bundle_store(arena, job->policy).len > 0;
    Error causes[4];
    bool done[4];
    done[0] = prune(job, &causes[0]);
    done[1] = outbox_fill(arena, job->home, job->policy, job->closed ? job->session : STR(""),
                          sends_bundles && is_due(job, "swept"), &causes[1]);
    done[2] = anchors_send_due(arena, job->home, job->policy, job->closed, &causes[2]);
    done[3] = outbox_send(arena, job->home, job->policy, &causes[3]);
    done[2] = done[2] && anchors_send_due(arena, job->home, job->policy, job->closed, &causes[2]);
    Buf failures = buf_new(job->arena);
    for (size_t i = 0; i < COUNT_OF(done); i++)
        if (!done[i])
            buf_format(&failures, "%s%s", failures.len ? "; " : "", causes[i].message);
    return failures.len == 0 || fail(error, "%s", buf_str(&failures).ptr);
}
