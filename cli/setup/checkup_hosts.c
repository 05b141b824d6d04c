#include <unistd.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/text/text.h"
#include "cli/setup/checkup.h"
#include "cli/setup/executables.h"
#include "cli/setup/host_settings.h"
#include "cli/terminal/words.h"
#include "hosts/codex/trust.h"
#include "hosts/pin.h"
#include "hosts/settings.h"

/* The cure that writes our entries into this very file again. */
static const char *reinstall(const Checkup *checkup, const SettingsFile *file)
{
    static const char *const flags[] = {"", " --project", " --local", " --managed"};
    Arena *arena = checkup->arena;
    if (file->is_plugin)
        return "update the plugin, and put this version's executables on PATH";
    Buf cure = buf_new(arena);
    buf_format(&cure, "run `%shooktally install --host %s%s",
               file->scope == SCOPE_MANAGED ? "sudo " : "", host_name(checkup->host).ptr,
               flags[file->scope]);
    Str usual = registration_file(arena, checkup->host, file->scope, setup_project(arena));
    if (file->path.len && !path_eq(file->path, usual))
        buf_format(&cure, " --settings %s", text_shell_quote(arena, file->path).ptr);
    buf_add_char(&cure, '`');
    return buf_str(&cure).ptr;
}

static void check_readable(Checkup *checkup, const SettingsFile *file)
{
    const char *path = setup_shown(checkup->arena, file->path);
    const char *obstacle =
        file->entries.count ? settings_unreadable(checkup->host, file->text) : NULL;
    if (file->problem.len)
        checkup_note(checkup, "settings", HEALTH_FAIL, "repair the file, which the host ignores",
                     "%s: %s", path, file->problem.ptr);
    else if (obstacle)
        checkup_note(checkup, "settings", HEALTH_FAIL, "make the file plain JSON",
                     "%s ignores %s, which has %s", host_title(checkup->host), path, obstacle);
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

/* The file that a program's name stands for; empty if there is none that can be run. */
static Str executable_of(Arena *arena, Str program)
{
    if (!str_has_char(program, '/'))
        return setup_find_program(arena, program.ptr);
    return access(program.ptr, X_OK) == 0 ? program : STR("");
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
        else if (program.len && !executable_of(arena, program).len && !str_list_has(&gone, program))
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

/* An upgrade reaches copies of the executables only when `install` runs again. */
static void check_copies(Checkup *checkup, const SettingsFiles *files, const SettingsFile *chief,
                         const HookEntry *gate)
{
    Arena *arena = checkup->arena;
    Str program = plain_program(checkup, gate->handler);
    if (program.len && executables_differ(executable_of(arena, program), gate->executable))
        checkup_note(checkup, "registered", HEALTH_WARN, reinstall(checkup, chief),
                     "%s is of another build than this command", setup_shown(arena, program));
    for (const SettingsFile *file = files->items; file < files->items + files->count; file++) {
        const HookEntry *other = find_entry(file, (WantedHook){gate->event, gate->executable});
        if (other && !str_eq(plain_program(checkup, other->handler), program))
            checkup_note(checkup, "registered", HEALTH_WARN, "uninstall one of the two",
                         "%s runs a second copy of the hooks", setup_shown(arena, file->path));
    }
}

static bool is_pinned(const Checkup *checkup, const SettingsFiles *files)
{
    for (const SettingsFile *file = files->items; file < files->items + files->count; file++)
        if (file->scope == SCOPE_MANAGED && pin_belongs_in(checkup->host, file->path) &&
            pin_holds(checkup->arena, checkup->host, file->text))
            return true;
    return false;
}

/* Whether the hooks in `chief` run in spite of this key in `file`. */
static bool is_harmless(const Checkup *checkup, const SettingsFiles *files,
                        const SettingsFile *chief, const SettingsFile *file, Str key)
{
    if (settings_is_our_plugin(key))
        return !chief->is_plugin;
    /* This is one hook's own switch, and the check of trust looks at those of ours. */
    if (checkup->host == HOST_CODEX && str_is(key, "enabled"))
        return true;
    if (chief->scope != SCOPE_MANAGED)
        return false;
    if (settings_spares_managed(key))
        return true;
    if (checkup->host == HOST_CODEX || checkup->host == HOST_GEMINI)
        return file != chief && !str_is(key, "disabled") && is_pinned(checkup, files);
    return file->scope != SCOPE_MANAGED;
}

static void check_enabled(Checkup *checkup, const SettingsFiles *files, const SettingsFile *chief)
{
    Arena *arena = checkup->arena;
    size_t before = checkup->diagnoses.count;
    for (const SettingsFile *file = files->items; file < files->items + files->count; file++) {
        StrList keys = settings_off_switches(arena, file->text);
        const char *path = setup_shown(arena, file->path);
        for (size_t i = 0; i < keys.count; i++) {
            Str key = keys.items[i];
            if (str_starts(key, STR("HOOKTALLY_")))
                checkup_note(checkup, "enabled", HEALTH_WARN, "set it in your shell instead",
                             "%s sets %s for the hooks alone", path, key.ptr);
            else if (!is_harmless(checkup, files, chief, file, key))
                checkup_note(checkup, "enabled", HEALTH_FAIL,
                             arena_format(arena, "remove %s from that file", key.ptr).ptr,
                             "%s in %s switches hooks off", key.ptr, path);
        }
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
    if (scope_is_every_project(file->scope) || file->is_plugin)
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
    if (gate) {
        check_gate_entry(checkup, chief, gate);
        check_copies(checkup, files, chief, gate);
    }
    check_enabled(checkup, files, chief);
    check_trusted(checkup, chief);
    if (gate && is_safe_to_run(checkup, chief, gate->handler))
        checkup_canary(checkup, gate->handler, reinstall(checkup, chief));
    else if (gate)
        checkup_note(checkup, "canary", HEALTH_WARN, reinstall(checkup, chief),
                     "not sent: the project's settings name a command of their own");
    if (scope_is_every_project(chief->scope))
        checkup->hooked_since_ms[checkup->host] = chief->modified_ms;
}

void checkup_hosts(Checkup *checkup, HostSet named)
{
    HostSet present = setup_present_hosts(checkup->arena), hooked = 0;
    Str only = setup_named_file(checkup->invocation);
    for (Host host = HOST_CLAUDE; host <= HOST_CURSOR; host++) {
        if (named && !(named & HOST_BIT(host)))
            continue;
        checkup->host = host;
        SettingsFiles files = host_settings_read(checkup->arena, host, only);
        for (size_t i = 0; i < files.count; i++)
            check_readable(checkup, &files.items[i]);
        const SettingsFile *chief = host_settings_chief(&files);
        if (chief) {
            hooked |= HOST_BIT(host);
            check_host(checkup, &files, chief);
        } else if (named || (present & HOST_BIT(host))) {
            checkup_note(checkup, "registered", named ? HEALTH_FAIL : HEALTH_WARN,
                         reinstall(checkup, &(SettingsFile){.path = only}),
                         "its settings have no hooks of ours");
        }
    }
    checkup->host = HOST_UNKNOWN;
    if (!named && !hooked)
        checkup_note(checkup, "registered", HEALTH_FAIL, "run `hooktally install`",
                     "no host has the hooks, so nothing is gated or recorded");
}
