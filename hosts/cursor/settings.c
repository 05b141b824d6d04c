/* Cursor's settings. */
#include "hosts/registration.h"

static Str entry(Arena *arena, const EntryRequest *request)
{
    return arena_format(arena, "{\"type\": \"command\", \"command\": %s, \"timeout\": %d%s}",
                        request->command, request->seconds,
                        request->asks_to_close ? ", \"failClosed\": true" : "");
}

const HostSettings cursor_settings = {
    .folder = ".cursor",
    .system_folder = "cursor",
    .apple_folder = "Cursor",
    .files = {"hooks.json", ".cursor/hooks.json", NULL, "hooks.json"},
    .guarded = "hooks.json",
    .never_run = true,
    .caution = "Cursor demands \"allow\" for each call that passes. Its documentation does not say "
               "whether that skips its own approval, so check that it still asks you.",
    .closed_by = "failClosed",
    .has_version = true,
    .entry = entry,
    .canary = "\"conversation_id\":\"doctor\",\"hook_event_name\":\"preToolUse\","
              "\"tool_name\":\"Shell\"",
};
