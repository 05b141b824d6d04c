/* hooktally-session: records a session's start and end, its prompts and its compactions, and keeps
 * a settings change from switching the hooks off. */
#include "base/system/clock.h"
#include "hooks/answers.h"
#include "hooks/claims.h"
#include "hooks/milestone.h"
#include "hooks/notify.h"
#include "hooks/transcripts.h"
#include "ledger/anchored.h"
#include "observer/ingest/ingest.h"
#include "policy/protect/protect.h"

static void warn_if_overdue(HookRun *run)
{
    Json audit = policy_setting(run->policy, "audit");
    if (!run->reply.notice.len && json_exists(audit) &&
        anchoring_is_overdue(run->arena, run->home, audit))
        run->reply.notice = STR("hooktally: anchoring is overdue, so recent records are not yet "
                                "protected. `hooktally anchor --status` says why.");
}

static void record_start(HookRun *run)
{
    hook_record_start(run);
    claims_brief(run);
    answers_tell_agent(run);
    if (host_can(run->event.host, HOST_REPORTS_SETTINGS))
        protect_note_session(run->arena, run->event.host, run->home->path,
                             run->event.project_folder.len ? run->event.project_folder
                                                           : run->event.cwd);
    hook_tell_policy_problem(run);
    warn_if_overdue(run);
}

static bool announces_failures(Host host)
{
    for (const HostEvent *event = host ? host->events : NULL; event && event->name[0]; event++)
        if (event->kind == EVENT_STOP_FAILURE && !event->unwanted)
            return true;
    return false;
}

static void record_end(HookRun *run)
{
    Draft draft = milestone_draft(run, "end");
    transcripts_describe_unread(run, &draft);
    Str failure = run->ingest ? run->ingest->failure : STR("");
    if (hook_record(run, &draft) && (failure.len || str_is(run->event.cause, "error")) &&
        !announces_failures(run->event.host))
        notify_of_failure(run, failure);
}

static void record_compaction(HookRun *run)
{
    Draft draft = milestone_draft(run, "compact");
    hook_record(run, &draft);
}

static void record_prompt(HookRun *run)
{
    Draft draft = hook_draft(run, KIND_PROMPT, NULL);
    json_put_str(&draft.head, "origin", prompt_origin_name(run->event.origin));
    json_put_str(&draft.body, "text", run->event.text);
    hook_record(run, &draft);
    answers_tell_agent(run);
}

/* The change is refused whether or not that can be recorded. */
static bool judge_settings(HookRun *run, Error *error)
{
    Ruling ruling = {0};
    protect_judge_settings(run->policy, &run->world, run->event.settings_file, &ruling);
    const Finding *enforced = ruling_strictest(&ruling, gate_mode(run, clock_now_ms()) != NULL);
    bool denied = enforced && enforced->action == DECISION_DENY;
    if (denied)
        run->reply =
            (Reply){.kind = REPLY_BLOCK,
                    .reason = gate_explain(run->arena, "refused this settings change", enforced)};
    else
        protect_note_settings(run->arena, run->home->path, run->event.settings_file);
    if (!hook_open_session(run, error) || !gate_store_policy(run, error))
        return false;
    Draft draft = hook_draft(run, KIND_SESSION, "config");
    ruling_write_summary(&ruling, &draft.head);
    json_put_str(&draft.head, "outcome", outcome_name(denied ? OUTCOME_BLOCKED : OUTCOME_PASSED));
    json_put_str(&draft.head, "policy", policy_digest(run->policy));
    json_put_some(&draft.body, "cause", run->event.cause);
    json_put_some(&draft.body, "file", run->event.settings_file);
    ruling_write_findings(&ruling, &draft.body);
    hook_record(run, &draft);
    return hook_commit(run, denied ? SEAL_NOW : SEAL_WHEN_DUE, error);
}

static bool handle(HookRun *run, Error *error)
{
    switch (run->event.kind) {
    case EVENT_SESSION_START: return milestone_record(run, record_start, SEAL_WHEN_DUE, error);
    case EVENT_SESSION_END: return milestone_record(run, record_end, SEAL_CLOSED, error);
    case EVENT_PROMPT: return milestone_record(run, record_prompt, SEAL_WHEN_DUE, error);
    case EVENT_COMPACT: return milestone_record(run, record_compaction, SEAL_WHEN_DUE, error);
    case EVENT_CONFIG_CHANGE: return judge_settings(run, error);
    default: return hook_record_other(run, error);
    }
}

int main(int argc, char **argv)
{
    return hook_main(HOOK_SESSION, argc, argv, handle);
}
