#include "observer/calls/origin.h"

#include <unistd.h>

#include "base/json/json_write.h"
#include "base/system/places.h"
#include "base/system/running.h"
#include "base/version.h"

enum { MOST_WRAPPERS = 4 }; /* shells and the like, between a host and its hook */

/* Only these variables are read: a hook's environment also holds the host's keys. */
static const struct {
    char name[12], run[28], job[28], actor[28], url[28];
} ci_systems[] = {
    {"github", "GITHUB_RUN_ID", "GITHUB_JOB", "GITHUB_ACTOR", ""},
    {"gitlab", "CI_PIPELINE_ID", "CI_JOB_ID", "GITLAB_USER_LOGIN", "CI_JOB_URL"},
    {"buildkite", "BUILDKITE_BUILD_ID", "BUILDKITE_JOB_ID", "BUILDKITE_BUILD_CREATOR",
     "BUILDKITE_BUILD_URL"},
    {"circleci", "CIRCLE_WORKFLOW_ID", "CIRCLE_JOB", "CIRCLE_USERNAME", "CIRCLE_BUILD_URL"},
    {"azure", "BUILD_BUILDID", "SYSTEM_JOBID", "BUILD_REQUESTEDFOR", ""},
    {"bitbucket", "BITBUCKET_BUILD_NUMBER", "BITBUCKET_STEP_UUID", "", ""},
    {"jenkins", "BUILD_TAG", "JOB_NAME", "", "BUILD_URL"},
};

static void write_ci(Buf *body)
{
    size_t i = 0;
    while (i < COUNT_OF(ci_systems) && environment(ci_systems[i].run).len == 0)
        i++;
    bool known = i < COUNT_OF(ci_systems);
    if (!known && !str_in(environment("CI"), "1 true True TRUE"))
        return;
    json_open_object(body, "ci");
    json_put_text(body, "system", known ? ci_systems[i].name : "unknown");
    if (known) {
        json_put_str(body, "run", environment(ci_systems[i].run));
        json_put_some(body, "job", environment(ci_systems[i].job));
        json_put_some(body, "actor", environment(ci_systems[i].actor));
        json_put_some(body, "url", environment(ci_systems[i].url));
    }
    json_close_object(body);
}

/* The one that the host names, else the nearest of our ancestors that has its name. The id is 0 if
 * there is neither. */
static RunningProcess host_process(Arena *arena, const Event *event)
{
    RunningProcess process = {.id = event->host_pid, .parent = getppid()};
    if (event->host_pid > 0) {
        running_find(arena, event->host_pid, &process);
        return process;
    }
    Str name = host_name(event->host);
    for (int i = 0; name.len && i <= MOST_WRAPPERS && running_find(arena, process.parent, &process);
         i++)
        if (str_starts(process.name, name))
            return process;
    return (RunningProcess){0};
}

/* So that a reader can tell a run that was killed from one that is still at work. */
static void write_process(const Event *event, Buf *body)
{
    RunningProcess host = host_process(body->arena, event);
    int64_t space = host.id ? running_namespace() : 0;
    if (!space)
        return;
    json_open_object(body, "process");
    json_put_int(body, "id", host.id);
    json_put_int(body, "started", host.started);
    json_put_int(body, "namespace", space);
    json_close_object(body);
}

void origin_write(const Event *event, const Repo *repo, Buf *body)
{
    json_put_str(body, "user", user_name(body->arena));
    json_put_int(body, "uid", getuid());
    json_put_str(body, "machine", machine_name(body->arena));
    json_put_str(body, "cwd", event->cwd);
    json_put_some(body, "project", repo->project);
    json_put_some(body, "worktree", repo->worktree);
    json_put_some(body, "repository", repo_remote(body->arena, repo));
    write_ci(body);
    write_process(event, body);
    json_put_some(body, "review", environment("HOOKTALLY_REVIEW_TICKET"));
    json_open_object(body, "versions");
    json_put_text(body, "hooktally", HOOKTALLY_VERSION);
    json_put_some(body, "host", event->host_version);
    json_close_object(body);
    json_put_some(body, "model", event->model);
}

void origin_write_head(const Repo *repo, Buf *body)
{
    json_put_some(body, "branch", repo_branch(body->arena, repo));
    json_put_some(body, "head", repo_head(body->arena, repo));
}
