/* The words for what an event holds. */
#include "hosts/event.h"

Str result_status_name(ResultStatus status)
{
    static const char *const names[] = {"ok", "error", "interrupted"};
    return str_from(names[status]);
}

Str prompt_origin_name(PromptOrigin origin)
{
    static const char *const names[] = {"human", "agent", "notification", "host"};
    return str_from(names[origin]);
}

PromptOrigin prompt_origin_of(Str text)
{
    text = str_trim(text);
    if (str_starts(text, STR("Stop hook feedback:")) || str_starts(text, STR("hooktally: ")))
        return ORIGIN_HOST;
    if (!str_eat(&text, STR("<")))
        return ORIGIN_HUMAN;
    Str tag = str_take(text, str_find_char(text, '>'));
    tag = str_take(tag, str_find_char(tag, ' '));
    if (str_in(tag, "task-notification subagent_notification system_notification"))
        return ORIGIN_NOTIFICATION;
    if (str_in(tag, "teammate-message agent-message cross-session-message"))
        return ORIGIN_AGENT;
    return str_in(tag, "local-command-stdout local-command-caveat hook_prompt turn_aborted")
               ? ORIGIN_HOST
               : ORIGIN_HUMAN;
}
