/* Any bytes, as a payload for each hook and host and as a settings file. */
#include <stdlib.h>

#include "base/system/path.h"
#include "hosts/registration.h"
#include "hosts/reply.h"
#include "hosts/result.h"
#include "hosts/settings.h"
#include "hosts/tools.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool held)
{
    if (!held)
        abort();
}

static void require_json(Str text)
{
    Json value;
    require(!text.len || json_parse(text, &value, NULL));
}

static void use_event(Arena *arena, const Event *event)
{
    require(path_is_absolute(event->cwd) && event->session.len && event->agent.len);
    require(json_kind(event->call.input) == JSON_OBJECT);
    require_json(json_source(event->call.input));
    require_json(json_source(event->result.output));
    result_text(arena, event->result.output);
    Str command = {0}, cwd = event->cwd;
    tool_command(arena, &event->call, &command, &cwd);
    require(!str_has_char(command, '\0'));
    ToolCalls parts = tool_parts(arena, &event->call);
    for (size_t i = 0; i < parts.count; i++)
        require_json(json_source(parts.items[i].input));
}

static void use_as_settings(Arena *arena, Str text)
{
    Str added, again, removed;
    require(!settings_change_weakens(arena, text, text));
    settings_host(text, NULL);
    Installation gemini = {.host = host_from_name(STR("gemini")), .folder = STR("/bin")};
    /* Editing is slow, and a payload would exercise nothing new in it. */
    if (!str_contains(text, STR("hooks")) || !registration_add(arena, &gemini, text, &added, NULL))
        return;
    require(registration_add(arena, &gemini, added, &again, NULL));
    require(str_eq(added, again));
    require(registration_remove(arena, added, &removed, NULL) && removed.len < added.len);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Str text = {(const char *)data, size};
    for (Hook hook = HOOK_PRE; hook <= HOOK_SESSION; hook++) {
        Event event;
        if (event_parse(&arena, text, hook, all_hosts[size % (host_index(HOST_UNKNOWN) + 1)],
                        &event, NULL))
            use_event(&arena, &event);
        RenderedReply reply =
            reply_render(&arena, &event, &(Reply){.kind = REPLY_BLOCK, .reason = text});
        require_json(reply.out);
        require(event.kind != EVENT_CALL || (reply.status == 2 && reply.err.len) ||
                str_contains(reply.out, STR("\"deny\"")));
    }
    use_as_settings(&arena, text);
    arena_free(&arena);
    return 0;
}
