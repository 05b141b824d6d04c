/* hooktally-subagent: records that a sub-agent started or stopped, and reads its transcript. */
#include "hooks/claims.h"
#include "hooks/milestone.h"

static void record_agent(HookRun *run)
{
    const Event *event = &run->event;
    bool starts = event->kind == EVENT_AGENT_START;
    Draft draft = hook_draft(run, KIND_AGENT, starts ? "start" : "stop");
    draft.call = event->spawning_call;
    json_put_some(&draft.head, "parent", record_name(run->arena, event->parent_agent));
    json_put_some(&draft.body, "type", event->agent_type);
    json_put_some(&draft.body, "text", event->text);
    json_put_some(&draft.body, "transcript", event->agent_transcript);
    if (hook_record(run, &draft) && starts)
        claims_brief(run);
}

static bool handle(HookRun *run, Error *error)
{
    if (run->event.kind != EVENT_AGENT_START && run->event.kind != EVENT_AGENT_STOP)
        return hook_record_other(run, error);
    return milestone_record(run, record_agent, SEAL_WHEN_DUE, error);
}

int main(int argc, char **argv)
{
    return hook_main(HOOK_SUBAGENT, argc, argv, handle);
}
