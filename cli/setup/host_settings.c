#include "cli/setup/host_settings.h"

#include "base/system/file.h"
#include "base/system/path.h"
#include "cli/setup/setup.h"
#include "hosts/pin.h"
#include "hosts/settings.h"

static bool load(Arena *arena, SettingsFile *file, Error *error)
{
    Str text, plain;
    if (!file_read(arena, file->path.ptr, SETTINGS_LIMIT, &text, error) ||
        (!str_ends(file->path, STR(".toml")) &&
         !settings_parse(arena, text, &plain, &file->root, error)))
        return false;
    file->text = text;
    file->entries = registration_find(arena, file->root);
    return true;
}

/* In the home folder, the project's file is the user's. */
static void add_file(Arena *arena, SettingsFiles *files, SettingsFile file)
{
    for (size_t i = 0; i < files->count; i++)
        if (path_eq(files->items[i].path, file.path))
            return;
    struct stat status;
    if (!file.path.len || stat(file.path.ptr, &status) != 0)
        return;
    file.modified_ms = file_modified_ms(&status);
    Error error;
    if (!load(arena, &file, &error))
        file.problem = arena_copy(arena, str_from(error.message));
    *LIST_PUSH(arena, files) = file;
}

static void add_path(Arena *arena, SettingsFiles *files, Scope scope, Str path)
{
    add_file(arena, files, (SettingsFile){.scope = scope, .path = path});
}

static void add_drop_ins(Arena *arena, SettingsFiles *files, Str folder)
{
    StrList names = {0};
    folder_list(arena, folder.ptr, &names, NULL);
    for (size_t i = 0; i < names.count; i++)
        if (str_ends(names.items[i], STR(".json")) && !str_starts(names.items[i], STR(".")))
            add_path(arena, files, SCOPE_MANAGED, path_join(arena, folder, names.items[i]));
}

/* The files beside the one that `install` writes. */
static void add_neighbours(Arena *arena, SettingsFiles *files, Host host, Scope scope, Str folder)
{
    if (host == HOST_CODEX)
        add_path(arena, files, scope, path_join(arena, folder, STR("config.toml")));
    if (host == HOST_CODEX && scope == SCOPE_MANAGED)
        add_path(arena, files, scope, path_join(arena, folder, STR(CODEX_PIN_FILE)));
    if (host == HOST_CLAUDE && scope == SCOPE_MANAGED)
        add_drop_ins(arena, files, path_join(arena, folder, STR("managed-settings.d")));
    if (host == HOST_COPILOT && scope == SCOPE_USER)
        add_path(arena, files, scope, path_join(arena, path_parent(folder), STR("settings.json")));
}

static Json our_plugin_in(Json plugins)
{
    for (JsonCursor at = json_each(plugins); json_next(&at);)
        if (settings_is_our_plugin(json_raw_string(at.key)))
            return at.value;
    return (Json){0};
}

/* Empty unless Claude Code has installed the plugin. */
static Str plugin_file(Arena *arena)
{
    Str folder = registration_host_folder(arena, HOST_CLAUDE);
    SettingsFile list = {.path = path_join(arena, folder, STR("plugins/installed_plugins.json"))};
    load(arena, &list, NULL);
    Json path = json_at(our_plugin_in(json_get(list.root, "plugins")), "0.installPath");
    return json_exists(path) ? path_join(arena, json_string(arena, path), STR("hooks/hooks.json"))
                             : STR("");
}

static void add_plugin(Arena *arena, SettingsFiles *files)
{
    for (size_t i = 0; i < files->count; i++)
        if (json_is_true(our_plugin_in(json_get(files->items[i].root, "enabledPlugins"))))
            add_file(arena, files,
                     (SettingsFile){.scope = files->items[i].scope,
                                    .is_plugin = true,
                                    .path = plugin_file(arena)});
}

SettingsFiles host_settings_read(Arena *arena, Host host, Str named)
{
    SettingsFiles files = {0};
    if (named.len) {
        add_path(arena, &files, SCOPE_USER, named);
        return files;
    }
    Str project = setup_project(arena);
    for (Scope scope = SCOPE_USER; scope <= SCOPE_MANAGED; scope++) {
        Str path = registration_file(arena, host, scope, project);
        add_path(arena, &files, scope, path);
        if (path.len)
            add_neighbours(arena, &files, host, scope, path_parent(path));
    }
    if (host == HOST_CLAUDE)
        add_plugin(arena, &files);
    return files;
}

const SettingsFile *host_settings_chief(const SettingsFiles *files)
{
    const SettingsFile *chief = NULL;
    for (size_t i = 0; i < files->count; i++)
        if (files->items[i].entries.count && (!chief || files->items[i].scope == SCOPE_MANAGED))
            chief = &files->items[i];
    return chief;
}

bool host_settings_hooked(Arena *arena, Host host)
{
    SettingsFiles files = host_settings_read(arena, host, STR(""));
    for (size_t i = 0; i < files.count; i++)
        if (files.items[i].entries.count && scope_is_every_project(files.items[i].scope))
            return true;
    return false;
}
