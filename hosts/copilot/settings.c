/* Copilot's settings. */
#include "hosts/registration.h"

static Str entry(Arena *arena, const EntryRequest *request)
{
    return arena_format(
        arena,
        "{\"type\": \"command\", \"exec\": %s, \"args\": [\"--host\", \"copilot\"], "
        "\"timeoutSec\": %d}",
        request->program, request->seconds);
}

const HostSettings copilot_settings = {
    .folder = ".copilot",
    .folder_variable = "COPILOT_HOME",
    .system_folder = "github-copilot",
    .files = {"hooks/hooktally.json settings.json", ".github/hooks/hooktally.json", NULL,
              "policy.d/hooktally.json"},
    .guarded = "config.json settings.json hooks/*.json policy.d/*.json .github/hooks/*.json "
               ".github/copilot/settings.json .github/copilot/settings.local.json",
    .off_switches = "disableAllHooks=true",
    .off_arguments = "\\s--config-dir\\b",
    .has_version = true,
    .entry = entry,
};
