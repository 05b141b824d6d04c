#include "cli/context.h"

#include "audit/store/credentials.h"
#include "base/system/owner.h"
#include "base/system/path.h"
#include "base/system/repo.h"
#include "cli/actor.h"
#include "cli/verb.h"

Context context_open(Arena *arena, Str folder)
{
    PolicyRequest request = {.cwd = folder.len ? folder : path_current(arena), .read_only = true};
    request.worktree = repo_find(arena, request.cwd).worktree;
    Context context = {.policy = policy_load(arena, &request)};
    static bool warned;
    if (policy_problem(context.policy).len && !warned) {
        trouble_saying("%.*s", STR_ARG(policy_problem(context.policy)));
        warned = true;
    }
    context.home = home_new(arena, policy_state_folder(context.policy));
    owner_hand_back_at_exit(context.home->path);
    context.home->redaction = policy_setting(context.policy, "redact.patterns");
    context.home->managed_redaction = policy_managed_redaction(context.policy);
    s3_use_settings(policy_setting(context.policy, "audit.s3"));
    return context;
}

Draft context_draft(Arena *arena, RecordKind kind, const char *event)
{
    Draft draft = draft_new(arena, kind, "cli");
    draft.event = event;
    buf_add(&draft.body, actor_describe(arena));
    return draft;
}
