#include "hooks/milestone.h"

#include "hooks/keeping.h"
#include "hooks/transcripts.h"
#include "observer/calls/origin.h"

bool milestone_record(HookRun *run, void (*record)(HookRun *), Sealing sealing, Error *error)
{
    Error transcript_error;
    bool caught_up = transcripts_catch_up(run, &transcript_error);
    bool opened = hook_open_session(run, error);
    Keeping *keeping = opened ? keeping_at_milestone(run) : NULL;
    if (opened)
        record(run);
    transcripts_leave_backlog(run);
    bool committed = opened && hook_commit(run, sealing, error);
    keeping_finish(keeping, committed);
    return committed && (caught_up || fail(error, "%s", transcript_error.message));
}

Draft milestone_draft(const HookRun *run, const char *event)
{
    Draft draft = hook_draft(run, KIND_SESSION, event);
    origin_write_head(&run->world.repo, &draft.body);
    json_put_some(&draft.body, "cause", run->event.cause);
    json_put_some(&draft.body, "text", run->event.text);
    json_put_some(&draft.body, "transcript", run->event.transcript);
    return draft;
}
