#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "cli/setup/checkup.h"
#include "cli/terminal/words.h"
#include "hosts/codex_trust.h"
#include "hosts/pin.h"
#include "hosts/settings.h"

typedef struct {
    Scope scope;
    Str path, text;
    Json root;
    HookEntries entries;
    int64_t modified_ms;
} SettingsFile;

typedef LIST(SettingsFile) SettingsFiles;

static const char *reinstall(const Checkup *checkup, const SettingsFile *file)
{
    static const char *const flags[] = {"", " --project", " --local", " --managed"};
    return arena_format(checkup->arena, "run `hooktally install --host %s%s`",
                        host_name(checkup->host).ptr, file ? flags[file->scope] : "")
        .ptr;
}

static bool parse_file(Checkup *checkup, SettingsFile *file, Error *error)
{
    Str plain;
    if (str_ends(file->path, STR(".toml")))
        return true;
    if (!settings_parse(checkup->arena, file->text, &plain, &file->root, error))
        return false;
    file->entries = registration_find(checkup->arena, file->root);
    const char *obstacle = settings_unreadable(checkup->host, file->text);
    if (obstacle && file->entries.count)
        checkup_note(checkup, "settings", HEALTH_FAIL, "make the file plain JSON",
                     "%s ignores %s, which has %s", host_title(checkup->host),
                     setup_shown(checkup->arena, file->path), obstacle);
    return true;
}

static void read_file(Checkup *checkup, SettingsFiles *files, Scope scope, Str path)
{
    for (size_t i = 0; i < files->count; i++)
        if (path_eq(files->items[i].path, path))
            return;
    SettingsFile file = {.scope = scope, .path = path};
    Error error;
    struct stat status;
    if (!path.len || stat(path.ptr, &status) != 0)
        return;
    file.modified_ms = file_modified_ms(&status);
    if (file_read(checkup->arena, path.ptr, SETTINGS_LIMIT, &file.text, &error) &&
        parse_file(checkup, &file, &error))
        *LIST_PUSH(checkup->arena, files) = file;
    else
        checkup_note(checkup, "settings", HEALTH_FAIL, "repair the file, which the host ignores",
                     "%s: %s", setup_shown(checkup->arena, path), error.message);
}

/* The hooks file of our plugin, if Claude Code has installed it. */
static Str plugin_file(Arena *arena)
{
    Str folder = registration_host_folder(arena, HOST_CLAUDE), text;
    Json root = {0};
    if (file_read(arena, path_join(arena, folder, STR("plugins/installed_plugins.json")).ptr,
                  SETTINGS_LIMIT, &text, NULL))
        json_parse(text, &root, NULL);
    for (JsonCursor at = json_each(json_get(root, "plugins")); json_next(&at);)
        if (str_starts(json_raw_string(at.key), STR("hooktally@")))
            return path_join(arena, json_string(arena, json_at(at.value, "0.installPath")),
                             STR("hooks/hooks.json"));
    return STR("");
}

static SettingsFiles read_files(Checkup *checkup)
{
    Arena *arena = checkup->arena;
    SettingsFiles files = {0};
    Str named = option_value(checkup->invocation, "settings");
    if (named.len) {
        read_file(checkup, &files, SCOPE_USER, path_resolve(arena, path_current(arena), named));
        return files;
    }
    for (Scope scope = SCOPE_USER; scope <= SCOPE_MANAGED; scope++) {
        Str path = registration_file(arena, checkup->host, scope, setup_project(arena));
        read_file(checkup, &files, scope, path);
        if (checkup->host == HOST_CODEX && path.len)
            read_file(checkup, &files, scope,
                      path_join(arena, path_parent(path), STR("config.toml")));
    }
    if (checkup->host == HOST_COPILOT)
        read_file(
            checkup, &files, SCOPE_USER,
            path_join(arena, registration_host_folder(arena, HOST_COPILOT), STR("settings.json")));
    if (checkup->host == HOST_CLAUDE && files.count && !files.items[0].entries.count &&
        settings_hold_hooks(files.items[0].text))
        read_file(checkup, &files, SCOPE_USER, plugin_file(arena));
    return files;
}

/* The administrator's hooks count above all others. */
static const SettingsFile *chief_file(const SettingsFiles *files)
{
    const SettingsFile *chief = NULL;
    for (size_t i = 0; i < files->count; i++)
        if (files->items[i].entries.count && (!chief || files->items[i].scope == SCOPE_MANAGED))
            chief = &files->items[i];
    return chief;
}

static const HookEntry *find_entry(const SettingsFile *file, WantedHook hook)
{
    for (size_t i = 0; i < file->entries.count; i++) {
        const HookEntry *entry = &file->entries.items[i];
        if (str_eq_nocase(entry->event, hook.event) && str_eq(entry->executable, hook.executable))
            return entry;
    }
    return NULL;
}

/* The program that a handler starts, if its command is nothing more; else empty. */
static Str plain_program(const Checkup *checkup, Json handler)
{
    StrList words = registration_command(checkup->arena, checkup->host, handler);
    if (!str_is(words.items[0], "/bin/sh"))
        return words.items[0];
    Str line = words.items[2];
    Str ending = arena_format(checkup->arena, " --host %s", host_name(checkup->host).ptr);
    line = str_take(line, line.len - (str_ends(line, ending) ? ending.len : 0));
    bool quoted = line.len > 2 && str_starts(line, STR("'")) && str_ends(line, STR("'"));
    line = quoted ? str_take(str_skip(line, 1), line.len - 2) : line;
    for (size_t i = 0; i < line.len; i++)
        if (str_has_char(quoted ? STR("'") : STR("'\"`$;&|<>()\\*?[{~ \t\n"), line.ptr[i]))
            return STR("");
    return arena_copy(checkup->arena, line);
}

static bool is_missing(Arena *arena, Str program)
{
    return program.len &&
           (str_has_char(program, '/') ? access(program.ptr, X_OK) != 0
                                       : !setup_find_program(arena, program.ptr).len);
}

static void check_registered(Checkup *checkup, const SettingsFile *file, const WantedHooks *wanted)
{
    Arena *arena = checkup->arena;
    StrList absent = {0}, gone = {0};
    for (size_t i = 0; i < wanted->count; i++) {
        const HookEntry *entry = find_entry(file, wanted->items[i]);
        Str program = entry ? plain_program(checkup, entry->handler) : STR("");
        if (!entry)
            str_list_add(arena, &absent, wanted->items[i].event);
        else if (is_missing(arena, program) && !str_list_has(&gone, program))
            str_list_add(arena, &gone, program);
    }
    const char *path = setup_shown(arena, file->path), *cure = reinstall(checkup, file);
    if (absent.count)
        checkup_note(checkup, "registered", HEALTH_FAIL, cure, "%s lacks our hook for %s", path,
                     words_list(arena, &absent).ptr);
    else if (gone.count)
        checkup_note(checkup, "registered", HEALTH_FAIL, cure,
                     "%s names what is missing or not executable: %s", path,
                     words_list(arena, &gone).ptr);
    else
        checkup_note(checkup, "registered", HEALTH_OK, NULL, "%zu events in %s", wanted->count,
                     path);
}

static void check_gate_entry(Checkup *checkup, const SettingsFile *file, const HookEntry *gate)
{
    Str matcher = json_get_string(
        checkup->arena, json_exists(gate->group) ? gate->group : gate->handler, "matcher");
    if (matcher.len && !str_in(matcher, "* .*"))
        checkup_note(checkup, "registered", HEALTH_WARN, reinstall(checkup, file),
                     "only tools that match %.*s reach the gate", STR_ARG(matcher));
    if (json_is_true(json_get(gate->handler, "async")))
        checkup_note(checkup, "registered", HEALTH_FAIL, reinstall(checkup, file),
                     "the gate is marked async, so the host does not wait for it");
    if (checkup->host <= HOST_CODEX && !json_is(json_get(gate->handler, "onFailure"), "block"))
        checkup_note(checkup, "registered", HEALTH_WARN, reinstall(checkup, file),
                     "the gate lacks \"onFailure\": \"block\", so a call runs if the gate cannot");
}

/* Whether the administrator's hooks stay on whatever this key says in another file. */
static bool outranks(const Checkup *checkup, const SettingsFile *chief, Str key)
{
    Str pin = chief->text;
    if (checkup->host == HOST_CODEX &&
        !file_read(checkup->arena, CODEX_PIN_FILE, SETTINGS_LIMIT, &pin, NULL))
        return false;
    if (checkup->host == HOST_CODEX || checkup->host == HOST_GEMINI)
        return !str_is(key, "disabled") && pin_holds(checkup->arena, checkup->host, pin);
    return true;
}

static void check_enabled(Checkup *checkup, const SettingsFiles *files, const SettingsFile *chief)
{
    size_t before = checkup->diagnoses.count;

    for (const SettingsFile *file = files->items; file < files->items + files->count; file++) {
        Str key = settings_off_switch(checkup->arena, file->text);
        const char *path = setup_shown(checkup->arena, file->path);
        bool spares = chief->scope == SCOPE_MANAGED &&
                      (str_in(key, "allowManagedHooksOnly allow_managed_hooks_only") ||
                       (file != chief && outranks(checkup, chief, key)));
        if (str_starts(key, STR("HOOKTALLY_")))
            checkup_note(checkup, "enabled", HEALTH_WARN, "set it in your shell instead",
                         "%s sets %s for the hooks alone", path, key.ptr);
        else if (key.len && !spares)
            checkup_note(checkup, "enabled", HEALTH_FAIL,
                         arena_format(checkup->arena, "remove %s from that file", key.ptr).ptr,
                         "%s in %s switches hooks off", key.ptr, path);
    }
    if (checkup->diagnoses.count == before)
        checkup_note(checkup, "enabled", HEALTH_OK, NULL, "no setting switches the hooks off");
}

static void check_trusted(Checkup *checkup, const SettingsFile *file)
{
    Arena *arena = checkup->arena;
    if (file->scope == SCOPE_MANAGED)
        return;
    if (checkup->host != HOST_CODEX) {
        if (file->scope != SCOPE_USER)
            checkup_note(checkup, "trusted", HEALTH_OK, NULL,
                         "a project's hooks run once you have trusted its folder in the host");
        return;
    }
    Str folder = registration_host_folder(arena, HOST_CODEX), config = {0};
    file_read(arena, path_join(arena, folder, STR("config.toml")).ptr, SETTINGS_LIMIT, &config,
              NULL);
    size_t untrusted = 0;
    for (size_t i = 0; i < file->entries.count; i++)
        untrusted += !codex_trusts(arena, config, file->path, &file->entries.items[i]);
    if (untrusted)
        checkup_note(checkup, "trusted", HEALTH_FAIL, "start codex, run /hooks and trust them",
                     "%zu of %zu hooks are not trusted, and Codex skips those without a word",
                     untrusted, file->entries.count);
    else
        checkup_note(checkup, "trusted", HEALTH_OK, NULL, "every hook, as it is now written");
}

/* A cloned repository's settings are a stranger's, so what they name is not simply run. */
static bool is_safe_to_run(const Checkup *checkup, const SettingsFile *file, Json handler)
{
    if (file->scope == SCOPE_USER || file->scope == SCOPE_MANAGED)
        return true;
    Str program = plain_program(checkup, handler);
    return path_is_absolute(program) && str_is(path_name(program), "hooktally-pre") &&
           !path_within(path_real(checkup->arena, program), setup_project(checkup->arena));
}

static void check_host(Checkup *checkup, const SettingsFiles *files, const SettingsFile *chief)
{
    WantedHooks wanted = registration_wanted(checkup->arena, checkup->host);
    const HookEntry *gate = find_entry(chief, wanted.items[0]);
    check_registered(checkup, chief, &wanted);
    if (gate)
        check_gate_entry(checkup, chief, gate);
    for (const SettingsFile *file = files->items; file < files->items + files->count; file++) {
        const HookEntry *other = find_entry(file, wanted.items[0]);
        if (gate && other &&
            !str_eq(plain_program(checkup, other->handler), plain_program(checkup, gate->handler)))
            checkup_note(checkup, "registered", HEALTH_WARN, "uninstall one of the two",
                         "%s runs a second copy of the hooks",
                         setup_shown(checkup->arena, file->path));
    }
    check_enabled(checkup, files, chief);
    check_trusted(checkup, chief);
    if (gate && is_safe_to_run(checkup, chief, gate->handler))
        checkup_canary(checkup, gate->handler);
    else if (gate)
        checkup_note(checkup, "canary", HEALTH_WARN, reinstall(checkup, chief),
                     "not sent: the project's settings name a command of their own");
    if (chief->scope == SCOPE_USER || chief->scope == SCOPE_MANAGED)
        checkup->hooked_since_ms[checkup->host] = chief->modified_ms;
}

void checkup_hosts(Checkup *checkup, HostSet named)
{
    HostSet present = setup_present_hosts(checkup->arena), hooked = 0;
    for (Host host = HOST_CLAUDE; host <= HOST_CURSOR; host++) {
        if (named && !(named & HOST_BIT(host)))
            continue;
        checkup->host = host;
        SettingsFiles files = read_files(checkup);
        const SettingsFile *chief = chief_file(&files);
        if (chief) {
            hooked |= HOST_BIT(host);
            check_host(checkup, &files, chief);
        } else if (named || (present & HOST_BIT(host))) {
            checkup_note(checkup, "registered", named ? HEALTH_FAIL : HEALTH_WARN,
                         reinstall(checkup, NULL), "its settings have no hooks of ours");
        }
    }
    checkup->host = HOST_UNKNOWN;
    if (!named && !hooked)
        checkup_note(checkup, "registered", HEALTH_FAIL, "run `hooktally install`",
                     "no host has the hooks, so nothing is gated or recorded");
}
