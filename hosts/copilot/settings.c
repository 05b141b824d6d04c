/* Copilot's settings. */
#include "hosts/registration.h"

/* `exec` saves starting a shell, but the cloud agent, which reads a project's file, ignores it.
 * An entry that names no host counts as borrowed, so beside the user's it records nothing twice. */
static Str entry(Arena *arena, const EntryRequest *request)
{
    if (request->installation->scope == SCOPE_PROJECT)
        return arena_format(arena, "{\"type\": \"command\", \"bash\": %s, \"timeoutSec\": %d}",
                            request->word, request->seconds);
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
    .oldest = "1.0.102",
    .has_version = true,
    .entry = entry,
};
