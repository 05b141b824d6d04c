#include "hooks/credentials.h"

#include "base/system/clock.h"
#include "base/system/path.h"
#include "hooks/notify.h"
#include "keep/git.h"
#include "observer/calls/calls.h"
#include "observer/calls/credentials.h"
#include "observer/calls/past_call.h"
#include "policy/rules/afterwards.h"

/* A call that changes more than this is a generator's or an installer's. */
enum { MOST_FILES_SEARCHED = 64, MOST_BYTES_SEARCHED = 2 << 20 };

/* A failure's text comes in another member, which no host lets a hook replace. */
static bool mask(HookRun *run)
{
    Json response = json_get(run->event.payload, "tool_response");
    if (!json_exists(response) || !host_can(run->event.host, HOST_REPLACES_OUTPUT) ||
        !json_is_true(policy_setting(run->policy, "redact.mask")))
        return false;
    Redacted found = {.earlier = credentials_met(run->session)};
    Json masked = redact_value(run->home, run->arena, response, &found);
    if (found.markers.count) {
        run->reply.output = masked;
        reply_tell_agent(
            run,
            STR("hooktally replaced secrets in this result with [REDACTED:…] "
                "markers. The files still hold the real values, so never write a marker back."));
    }
    return true;
}

void credentials_check_result(HookRun *run, const Record *result)
{
    if (mask(run))
        return;
    StrList shown = credentials_shown(run->session, run->arena, result, run->event.result.output);
    if (!shown.count || !afterwards_applies(run->policy, &run->world, &run->event.call,
                                            RULE_CREDENTIAL_SHOWN, STR(""), record_time_ms(result)))
        return;
    Draft flag = hook_draft(run, KIND_FLAG, NULL);
    credentials_describe_shown(run->session, &flag, result, &shown);
    session_append(run->session, &flag);
}

static bool is_tracked(Arena *arena, const Kept *kept, Str path)
{
    Repo repo = repo_find(arena, path_parent(path));
    StrList paths = {0};
    Map staged = map_new(arena);
    if (!repo.worktree.len)
        return false;
    str_list_add(arena, &paths, str_skip(path, repo.worktree.len + 1));
    return git_list_staged(&repo, &paths, kept, &staged) == GIT_ANSWERED &&
           map_find(&staged, paths.items[0]);
}

static StrList added_by(HookRun *run, Kept *kept, const Change *change)
{
    Arena *arena = run->arena;
    Str before, after;
    Error error;
    bool holds_any = kept_read(arena, kept, change->repository, &change->after, &after, &error) &&
                     credentials_added(run->home, arena, STR(""), after).count;
    if (!holds_any || !is_tracked(arena, kept, change->path) ||
        !change_texts(arena, kept, change, &before, &after, &error))
        return (StrList){0};
    return credentials_added(run->home, arena, before, after);
}

static void flag_tracked(HookRun *run, Str call_id, const StrList *markers, Str path)
{
    Record record;
    if (!calls_find(run->session, run->arena, call_id, &record))
        return;
    ToolCall call = past_tool_call(run->arena, &record);
    if (!afterwards_applies(run->policy, &run->world, &call, RULE_CREDENTIAL_TRACKED, path,
                            clock_now_ms()))
        return;
    Draft flag = hook_draft(run, KIND_FLAG, NULL);
    credentials_describe_tracked(&flag, &record, markers, path);
    session_append(run->session, &flag);
}

void credentials_check_changes(HookRun *run, Kept *kept, Str call_id, const Changes *changes)
{
    int64_t files_left = MOST_FILES_SEARCHED, bytes_left = MOST_BYTES_SEARCHED;
    for (size_t i = 0; i < changes->count && files_left > 0; i++) {
        const Change *change = &changes->items[i];
        /* What a commit holds already came from git, as after a switch of branch. */
        if (change->added <= 0 || change->after.custody != CUSTODY_COPY ||
            change->after.size > bytes_left)
            continue;
        files_left--;
        bytes_left -= change->after.size;
        StrList added = added_by(run, kept, change);
        if (added.count)
            flag_tracked(run, call_id, &added, change->path);
    }
}
