/* hooktally work: the detached worker that hooks start. */
#include <fcntl.h>
#include <unistd.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/text/text.h"
#include "cli/context.h"
#include "cli/jobs.h"
#include "cli/verb.h"
#include "ledger/redact/redact.h"
#include "ledger/work.h"

enum { LARGEST_LOG = 256 << 10 };

static void log_failure(const Job *job, const Error *error)
{
    Str path = home_path(job->home, job->arena, JOB_LOG);
    int fd = open(path.ptr, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (fd < 0 || (lseek(fd, 0, SEEK_END) > LARGEST_LOG && ftruncate(fd, 0) != 0)) {
        fd_close(&fd);
        return;
    }
    Str line = arena_format(job->arena, "%.*s: %s", STR_ARG(job->session), error->message);
    line = text_line(job->arena, redact(job->home, job->arena, STR(""), line, NULL),
                     sizeof error->message);
    fd_write(fd,
             arena_format(job->arena, "%s %s\n", timestamp_format(clock_now_ms()).text, line.ptr));
    close(fd);
}

typedef bool JobStep(const Job *job, Error *error);

static bool request_review(const Job *job, Error *error)
{
    return !job->closed || !json_exists(policy_setting(job->policy, "review.at_end")) ||
           work_queue_add(job->home, REVIEW_QUEUE, job->session, error);
}

/* `steps` ends with NULL. */
static void run_jobs(Arena *arena, Home *home, Str session, JobStep *const *steps)
{
    Job job;
    Error error;
    if (!job_open(&job, arena, home, session, &error)) {
        log_failure(&job, &error);
        return;
    }
    for (; *steps; steps++)
        if (!(*steps)(&job, &error))
            log_failure(&job, &error);
    job_close(&job);
}

static bool drain(Home *home, const char *queue, JobStep *const *steps)
{
    for (int lock; work_queue_has_any(home, queue) && (lock = work_queue_lock(home, queue)) >= 0;) {
        Arena arena = {0};
        Str session;
        bool taken = work_queue_take(home, queue, &arena, &session);
        if (taken)
            run_jobs(&arena, home, session, steps);
        arena_free(&arena);
        close(lock);
        if (!taken && work_queue_has_any(home, queue))
            return false;
    }
    return true;
}

static int run(Invocation *invocation)
{
    Home *home = context_open(invocation->arena, STR("/")).home;
    /* What a worker that was killed left half done. */
    StrList backlog = work_queue_list(home, READ_QUEUE, invocation->arena);
    for (size_t i = 0; i < backlog.count; i++)
        work_queue_add(home, WORK_QUEUE, backlog.items[i], NULL);
    if (!drain(home, WORK_QUEUE, (JobStep *[]){job_ingest, job_audit, request_review, NULL}) ||
        !drain(home, REVIEW_QUEUE, (JobStep *[]){job_review, NULL}))
        return trouble_saying("cannot take a request from a queue in %s", home->path.ptr);
    return EXIT_FINE;
}

const Verb verb_work = {
    .name = "work",
    .group = GROUP_HIDDEN,
    .summary = "do what the hooks have left to be done",
    .description =
        "Works off transcript backlogs, rebuilds caches, anchors and reviews. The hooks start "
        "it when there is need. Failures go to work.log in hooktally's home.",
    .examples = (const Example[]){{"hooktally work", "finish what is waiting"}, {0}},
    .run = run,
};
