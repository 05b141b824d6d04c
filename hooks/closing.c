#include "hooks/closing.h"

#include "observer/closing/closing.h"
#include "policy/provenance.h"

void closing_check(HookRun *run)
{
    ClosingAction action = provenance_closing_action(run->policy);
    if (action == CLOSING_OFF || !str_in(run->event.agent, "main unknown"))
        return;
    Contradictions found = closing_contradictions(run->session, run->arena, run->event.text);
    if (found.count == 0)
        return;
    bool sends_back = action == CLOSING_SEND_BACK && !policy_observes(run->policy) &&
                      !run->event.continued && !closing_sent_back(run->session);
    Buf reason = buf_new(run->arena);
    for (size_t i = 0; i < found.count; i++) {
        const Contradiction *each = &found.items[i];
        Draft flag = hook_draft(run, KIND_FLAG, NULL);
        closing_describe(&flag, each);
        if (sends_back)
            json_put_bool(&flag.head, "sent_back", true);
        session_append(run->session, &flag);
        buf_format(&reason, "%s%.*s %.*s", i ? " " : "hooktally: ", STR_ARG(each->reason),
                   STR_ARG(each->instead));
    }
    if (sends_back)
        run->reply = (Reply){.kind = REPLY_BLOCK, .reason = buf_str(&reason)};
}
