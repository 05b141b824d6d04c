#include "hosts/payload.h"

#include "base/system/path.h"
#include "base/system/places.h"

Json payload_get(const Payload *payload, const char *name)
{
    Str wanted = str_from(name);
    for (size_t i = 0; i < payload->members.count; i++)
        if (str_eq(payload->members.items[i].name, wanted))
            return payload->members.items[i].value;
    return (Json){0};
}

Str payload_text(Arena *arena, const Payload *payload, const char *name)
{
    Json value = payload_get(payload, name);
    return json_kind(value) == JSON_NUMBER ? json_source(value) : json_string(arena, value);
}

Str payload_path(Arena *arena, Json value, Str cwd)
{
    Str path = json_string(arena, value);
    path = str_take(path, str_find_char(path, '\0'));
    if (str_starts(path, STR("~/")))
        return path_resolve(arena, place_user_home(arena), str_skip(path, 2));
    if (!path.len)
        return STR("");
    return path_resolve(arena, cwd.len || path_is_absolute(path) ? cwd : path_current(arena), path);
}

static bool share_settings(Host host, Host named)
{
    return words_have(host->borrows, host_name(named)) ||
           (!host_can(host, HOST_IS_NEUTRAL) && words_have(named->borrows, host_name(host)));
}

/* Any host may be behind an entry that names none, and behind another only one that shares it. */
static Host sender(const Payload *payload, Host named)
{
    Host best = named;
    Likeness most = named->recognise ? named->recognise(payload) : LIKE_NOT;
    for (const Host *host = all_hosts; *host; host++) {
        if (*host == named || !(*host)->recognise ||
            !(host_can(named, HOST_IS_NEUTRAL) || share_settings(*host, named)))
            continue;
        Likeness likeness = (*host)->recognise(payload);
        if (likeness > most) {
            most = likeness;
            best = *host;
        }
    }
    return best;
}

static EventKind kind_by_name(Host host, Str name)
{
    for (const HostEvent *event = host->events; event && event->name[0]; event++)
        if (str_eq_nocase(str_from(event->name), name))
            return event->kind;
    return host_can(host, HOST_IS_NEUTRAL) ? EVENT_OTHER : kind_by_name(host_neutral(), name);
}

static EventKind kind_by_members(const Payload *payload, Hook hook)
{
    if (payload_has(payload, "tool_name"))
        return EVENT_RESULT;
    if (hook == HOOK_SUBAGENT)
        return payload_has(payload, "stop_hook_active") || payload_has(payload, "stop_reason") ||
                       payload_has(payload, "last_assistant_message") ||
                       payload_has(payload, "agent_transcript_path")
                   ? EVENT_AGENT_STOP
                   : EVENT_AGENT_START;
    if (hook == HOOK_STOP)
        return payload_has(payload, "error") ? EVENT_STOP_FAILURE : EVENT_STOP;
    if (hook != HOOK_SESSION)
        return EVENT_OTHER;
    if (payload_has(payload, "prompt"))
        return EVENT_PROMPT;
    if (payload_has(payload, "file_path"))
        return EVENT_CONFIG_CHANGE;
    if (payload_has(payload, "trigger"))
        return EVENT_COMPACT;
    return payload_has(payload, "reason") ? EVENT_SESSION_END : EVENT_SESSION_START;
}

static EventKind kind_of(const Payload *payload, Hook hook, const Event *event)
{
    if (hook == HOOK_PRE && (payload_has(payload, "tool_name") ||
                             payload_has(payload, "tool_input") || !event->host_event.len))
        return EVENT_CALL;
    return event->host_event.len ? kind_by_name(event->host, event->host_event)
                                 : kind_by_members(payload, hook);
}

Payload payload_read(Arena *arena, Hook hook, Event *event)
{
    Payload payload = {0};
    for (JsonCursor at = json_each(event->payload); json_next(&at);)
        if (json_kind(at.value) != JSON_NULL)
            *LIST_PUSH(arena, &payload.members) =
                (PayloadMember){json_string(arena, at.key), at.value};
    Host named = event->host;
    event->host = sender(&payload, named);
    event->guessed = event->host != named;
    event->borrowed = share_settings(event->host, named);
    for (size_t i = 0; event->host->members && i < payload.members.count; i++) {
        Str ours = words_rename(event->host->members, payload.members.items[i].name);
        if (ours.len)
            payload.members.items[i].name = ours;
    }
    event->host_event = json_string(arena, payload_get(&payload, "hook_event_name"));
    event->kind = kind_of(&payload, hook, event);
    return payload;
}
