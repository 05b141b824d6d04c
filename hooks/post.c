/* hooktally-post: records what a tool call returned, and the host's permission events. */
#include "hooks/credentials.h"
#include "hooks/keeping.h"
#include "hooks/notify.h"
#include "hooks/provenance.h"
#include "observer/calls/calls.h"
#include "observer/calls/deliveries.h"
#include "observer/calls/reconcile.h"

static void record_result(HookRun *run)
{
    Session *session = run->session;
    ToolCall *call = &run->event.call;
    Draft draft = hook_draft(run, KIND_RESULT, NULL);
    draft.tool = call->tool;
    Str input_digest = call_input_digest(run->arena, run->home, call);
    if (call->id.len == 0)
        call->id = calls_awaiting_result(session, run->arena, input_digest);
    if (delivery_find(session, &run->event, &draft, STR(""), run->program).record.seq)
        return;
    if (call->id.len == 0)
        call->id = calls_make_id(session, run->arena);
    /* A call has at most one result, and the transcript's may have come first. */
    if (calls_find_result(session, run->arena, call->id, NULL))
        draft = hook_draft(run, KIND_DETAIL, "result");
    result_describe(&draft, call, &run->event.result);
    if (!calls_has_input(session, run->arena, call->id, input_digest)) {
        json_put_raw(&draft.body, "input", call->input);
        json_put_str(&draft.body, "cwd", run->world.cwd);
    }
    provenance_mark_result(run, &draft);
    delivery_mark(&run->event, &draft);
    Record record = session_append(session, &draft);
    credentials_check_result(run, &record);
    reconcile_result(session, run->arena, &record);
}

static void record_permission(HookRun *run)
{
    Draft draft = hook_draft(run, KIND_DETAIL, "permission");
    draft.tool = run->event.call.tool;
    draft.call = run->event.call.id;
    json_put_some(&draft.body, "host_event", run->event.host_event);
    json_put_some(&draft.body, "cause", run->event.cause);
    json_put_raw(&draft.body, "input", run->event.call.input);
    if (hook_record(run, &draft))
        notify_of_prompt(run);
}

static bool handle(HookRun *run, Error *error)
{
    if (run->event.kind != EVENT_RESULT && run->event.kind != EVENT_PERMISSION)
        return hook_record_other(run, error);
    if (!hook_open_session(run, error))
        return false;
    if (run->event.kind == EVENT_RESULT)
        record_result(run);
    else
        record_permission(run);
    Keeping *keeping = run->event.kind == EVENT_RESULT ? keeping_after_call(run) : NULL;
    bool committed = hook_commit(run, SEAL_WHEN_DUE, error);
    keeping_finish(keeping, committed);
    return committed;
}

int main(int argc, char **argv)
{
    return hook_main(HOOK_POST, argc, argv, handle);
}
