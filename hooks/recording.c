/* The half of hooks/run.h that writes to the session's ledger. */
#include "hooks/project.h"
#include "observer/calls/calls.h"
#include "observer/calls/deliveries.h"
#include "observer/calls/folders.h"
#include "observer/calls/origin.h"

Draft hook_draft(const HookRun *run, RecordKind kind, const char *event)
{
    Draft draft = draft_new(run->arena, kind, "hook");
    draft.event = event;
    draft.agent = run->event.agent;
    draft.host = host_name(run->event.host);
    return draft;
}

bool hook_record(HookRun *run, Draft *draft)
{
    if (delivery_find(run->session, &run->event, draft, STR(""), run->program).record.seq)
        return false;
    delivery_mark(&run->event, draft);
    session_append(run->session, draft);
    return true;
}

static void record_opening(HookRun *run, const char *event)
{
    Draft draft = hook_draft(run, KIND_SESSION, event);
    draft.agent = STR("main");
    origin_write(&run->event, &run->world.repo, &draft.body);
    origin_write_head(&run->world.repo, &draft.body);
    folders_write(&run->world.folders, &draft.body);
    if (run->event.kind == EVENT_SESSION_START)
        json_put_some(&draft.body, "cause", run->event.cause);
    json_put_some(&draft.body, "transcript", run->event.transcript);
    hook_record(run, &draft);
}

void hook_record_start(HookRun *run)
{
    if (!run->started)
        record_opening(run, "start");
    run->started = true;
}

bool hook_open_session(HookRun *run, Error *error)
{
    run->session = session_open(run->home, run->event.session, OPEN_BRIEFLY, error);
    if (!run->session)
        return false;
    run->wants_worker = run->wants_worker || !run->session->facts_known;
    project_recall(run);
    calls_inform_world(run->session, &run->world);
    if (session_is_empty(run->session) && run->event.kind == EVENT_SESSION_START)
        hook_record_start(run);
    else if (session_is_empty(run->session))
        record_opening(run, "open");
    return true;
}

static bool has_section(const HookRun *run, const char *name)
{
    return json_exists(policy_setting(run->policy, name));
}

bool hook_commit(HookRun *run, Sealing sealing, Error *error)
{
    bool committed = session_commit(run->session, sealing, error);
    if (committed && run->session->ledger.sealed)
        run->wants_worker = run->wants_worker || has_section(run, "audit") ||
                            has_section(run, "retention") ||
                            (sealing == SEAL_CLOSED && has_section(run, "review"));
    calls_inform_world(NULL, &run->world);
    session_close(run->session);
    run->session = NULL;
    return committed;
}

bool hook_record_other(HookRun *run, Error *error)
{
    if (!hook_open_session(run, error))
        return false;
    Draft draft = hook_draft(run, KIND_DETAIL, "hook");
    json_put_some(&draft.body, "host_event", run->event.host_event);
    json_put_raw(&draft.body, "payload", run->event.payload);
    session_append(run->session, &draft);
    return hook_commit(run, SEAL_WHEN_DUE, error);
}
