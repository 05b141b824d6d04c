#include "cli/jobs.h"

#include "base/system/path.h"
#include "cli/context.h"
#include "ledger/work.h"
#include "observer/session.h"

/* Opening patiently is itself the first job: it rebuilds the session's facts. */
static bool survey(Job *job, Str *folder, Error *error)
{
    Str ledger = home_session_path(job->home, job->arena, job->session, LEDGER_FILE);
    if (!file_exists(ledger.ptr)) {
        work_queue_remove(job->home, READ_QUEUE, job->arena, job->session);
        return fail(error, "the session has no ledger");
    }
    Session *session = session_open(job->home, job->session, OPEN_PATIENTLY, error);
    if (!session)
        return false;
    Record first;
    if (session_record_at(session, job->arena, 0, &first))
        *folder = json_get_string(job->arena, record_body(&first), "cwd");
    job->closed = session_has_ended(session);
    session_close(session);
    return true;
}

bool job_open(Job *job, Arena *arena, Home *home, Str session, Error *error)
{
    *job = (Job){.arena = arena, .home = home, .session = session};
    Str folder = {0};
    if (!survey(job, &folder, error))
        return false;
    Context context =
        context_open(arena, path_is_absolute(folder) ? arena_copy(arena, folder) : STR("/"));
    job->policy = context.policy;
    job->home = context.home;
    home_load_key(job->home, false, NULL);
    return true;
}

void job_close(Job *job)
{
    if (job->closed)
        ledger_drop_cache(job->home, job->arena, job->session);
    policy_release(job->policy);
}

bool jobs_finish_reading(Arena *arena, Home *home, Error *error)
{
    StrList sessions = work_queue_list(home, READ_QUEUE, arena);
    StrList others = work_queue_list(home, WORK_QUEUE, arena);
    for (size_t i = 0; i < others.count; i++)
        if (!str_list_has(&sessions, others.items[i]))
            str_list_add(arena, &sessions, others.items[i]);
    bool finished = true;
    for (size_t i = 0; i < sessions.count; i++) {
        Arena scratch = {0};
        Job job;
        Error cause;
        if (!job_open(&job, &scratch, home, sessions.items[i], &cause) || !job_ingest(&job, &cause))
            finished = fail(error, "session %.*s is not read to its end: %s",
                            STR_ARG(sessions.items[i]), cause.message);
        job_close(&job);
        arena_free(&scratch);
    }
    return finished;
}
