/* hooktally-stop: at the end of a turn, reads the transcript, records HEAD, checks what the agent
 * says it did, and seals. */
#include "hooks/answers.h"
#include "hooks/closing.h"
#include "hooks/milestone.h"
#include "hooks/notify.h"

static const char *stop_name(EventKind kind)
{
    switch (kind) {
    case EVENT_STOP: return "stop";
    case EVENT_STOP_FAILURE: return "stop-failure";
    case EVENT_INTERRUPT: return "interrupt";
    default: return NULL;
    }
}

static void record_stop(HookRun *run)
{
    Draft draft = milestone_draft(run, stop_name(run->event.kind));
    if (!hook_record(run, &draft))
        return;
    if (run->event.kind == EVENT_STOP_FAILURE)
        notify_of_failure(run, run->event.text);
    if (run->event.kind != EVENT_STOP)
        return;
    closing_check(run);
    if (run->reply.kind == REPLY_PROCEED && str_in(run->event.agent, "main unknown"))
        answers_ask_user(run);
}

static bool handle(HookRun *run, Error *error)
{
    return stop_name(run->event.kind) ? milestone_record(run, record_stop, SEAL_NOW, error)
                                      : hook_record_other(run, error);
}

int main(int argc, char **argv)
{
    return hook_main(HOOK_STOP, argc, argv, handle);
}
