/* The words for the event's enumerations. */
#include "hosts/event.h"

static const struct {
    char name[8], title[12];
} hosts[] = {
    [HOST_UNKNOWN] = {"unknown", "unknown"},     [HOST_CLAUDE] = {"claude", "Claude Code"},
    [HOST_CODEX] = {"codex", "Codex CLI"},       [HOST_GEMINI] = {"gemini", "Gemini CLI"},
    [HOST_COPILOT] = {"copilot", "Copilot CLI"}, [HOST_CURSOR] = {"cursor", "Cursor"},
};

Str host_name(Host host)
{
    return str_from(hosts[host].name);
}

const char *host_title(Host host)
{
    return hosts[host].title;
}

Host host_from_name(Str name)
{
    for (Host host = HOST_CLAUDE; host <= HOST_CURSOR; host++)
        if (str_eq_nocase(name, host_name(host)))
            return host;
    return HOST_UNKNOWN;
}

Str result_status_name(ResultStatus status)
{
    static const char names[][12] = {"ok", "error", "interrupted"};
    return str_from(names[status]);
}

Str prompt_origin_name(PromptOrigin origin)
{
    static const char names[][13] = {"human", "agent", "notification", "host"};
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
