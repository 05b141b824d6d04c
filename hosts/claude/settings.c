/* Claude Code's settings, and our plugin for it. */
#include "base/system/path.h"
#include "hosts/examination.h"

#define ARGS_SINCE "2.1.139"

/* With `args` no shell is started. Other hosts run these entries too, but through a shell, and
 * take `bash` first. */
static Str entry(Arena *arena, const EntryRequest *request)
{
    bool needs_shell = request->gates != request->asks_to_close ||
                       version_is_before(request->installation->version, ARGS_SINCE);
    Buf out = buf_new(arena);
    buf_format(&out, "{\"hooks\": [{\"type\": \"command\", \"command\": %s%s",
               needs_shell ? request->word : request->program, needs_shell ? "" : ", \"args\": []");
    if (!needs_shell && !str_is(str_from(request->word), request->program))
        buf_format(&out, ", \"bash\": %s", request->word);
    buf_format(&out, ", \"timeout\": %d%s}]}", request->seconds,
               request->asks_to_close ? ", \"onFailure\": \"block\"" : "");
    return buf_str(&out);
}

static Json our_plugin_in(Json plugins)
{
    for (JsonCursor at = json_each(plugins); json_next(&at);)
        if (settings_is_our_plugin(json_raw_string(at.key)))
            return at.value;
    return (Json){0};
}

static void find_plugin(Examination *examination)
{
    Arena *arena = examination->arena;
    Str list = path_join(arena, settings_home(arena, examination->host),
                         STR("plugins/installed_plugins.json"));
    Json plugins = json_get(examination_read(examination, list).root, "plugins");
    Str folder = json_string(arena, json_at(our_plugin_in(plugins), "0.installPath"));
    for (size_t i = 0; folder.len && i < examination->files.count; i++) {
        const SettingsFile *enabler = &examination->files.items[i];
        if (!json_is_true(our_plugin_in(json_get(enabler->root, "enabledPlugins"))))
            continue;
        SettingsFile file =
            examination_read(examination, path_join(arena, folder, STR("hooks/hooks.json")));
        file.scope = enabler->scope;
        file.is_plugin = true;
        examination_add(examination, file);
    }
}

const HostSettings claude_settings = {
    .folder = ".claude",
    .folder_variable = "CLAUDE_CONFIG_DIR",
    .system_folder = "claude-code",
    .apple_folder = "ClaudeCode",
    .files = {"settings.json", ".claude/settings.json", ".claude/settings.local.json",
              "managed-settings.json managed-settings.d/"},
    .guarded = "settings.json settings.local.json managed-settings.json remote-settings.json "
               "managed-settings.d/*.json plugins/**/hooks.json plugins/installed_plugins.json",
    .off_switches = "disableAllHooks=true allowManagedHooksOnly=true",
    .spare_managed = "allowManagedHooksOnly",
    .rejects_comments = true,
    .oldest = "2.1.96",
    .older_break = true,
    .closed_since = "2.1.295",
    .closed_by = "onFailure",
    .takes_args = true,
    .entry = entry,
    .find_files = find_plugin,
};
