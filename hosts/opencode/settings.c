/* Where OpenCode finds our plugin. It loads none from an administrator's folder. */
#include "hosts/examination.h"

extern const Str opencode_plugin;

static Str entry(Arena *arena, const EntryRequest *request)
{
    return arena_format(arena,
                        "{\"exec\": %s, \"args\": [\"--host\", \"opencode\"], \"timeout\": %d}",
                        request->program, request->seconds);
}

/* Any other plugin could change a call after the gate has seen it. */
const HostSettings opencode_settings = {
    .folder = ".config/opencode",
    .parent_variable = "XDG_CONFIG_HOME",
    .files = {"plugins/hooktally.js", ".opencode/plugins/hooktally.js"},
    .guarded = "plugins/*.js plugins/*.ts plugin/*.js plugin/*.ts .opencode/plugins/*.js "
               ".opencode/plugins/*.ts .opencode/plugin/*.js .opencode/plugin/*.ts "
               "./opencode.json ./opencode.jsonc",
    .off_arguments = "\\s--pure(?:[=\\s]|$)",
    .oldest = "1.19.5",
    .entry = entry,
    .plugin = &opencode_plugin,
};
