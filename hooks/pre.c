/* hooktally-pre: decides whether a tool call may run, and records it before answering. */
#include "hooks/gate.h"

static bool handle(HookRun *run, Error *error)
{
    return run->event.kind == EVENT_CALL ? gate_call(run, error) : hook_record_other(run, error);
}

int main(int argc, char **argv)
{
    return hook_main(HOOK_PRE, argc, argv, handle);
}
