#include <unistd.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "base/text/text.h"
#include "cli/setup/checkup.h"
#include "cli/setup/executables.h"
#include "cli/terminal/words.h"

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
    Str usual = settings_file(arena, checkup->host, file->scope, setup_project(arena));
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
    line.len -= str_ends(line, STR(OR_BLOCK)) ? STR(OR_BLOCK).len : 0;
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
    bool matters = false; /* an event that we only record came with a later release */
    for (size_t i = 0; i < wanted->count; i++) {
        const HookEntry *entry = find_entry(file, wanted->items[i]);
        Str program = entry ? plain_program(checkup, entry->handler) : STR("");
        matters |= !entry && wanted->items[i].kind != EVENT_OTHER;
        if (!entry)
            str_list_add(arena, &absent, wanted->items[i].event);
        else if (program.len && !executable_of(arena, program).len && !str_list_has(&gone, program))
            str_list_add(arena, &gone, program);
    }
    const char *path = setup_shown(arena, file->path), *cure = reinstall(checkup, file);
    if (absent.count)
        checkup_note(checkup, "registered", matters || gone.count ? HEALTH_FAIL : HEALTH_WARN, cure,
                     "%s lacks our hook for %s", path, words_list(arena, &absent).ptr);
    else if (gone.count)
        checkup_note(checkup, "registered", HEALTH_FAIL, cure,
                     "%s names what is missing or not executable: %s", path,
                     words_list(arena, &gone).ptr);
    else
        checkup_note(checkup, "registered", HEALTH_OK, NULL, "%zu events in %s", wanted->count,
                     path);
}

static void check_gate_entry(Checkup *checkup, const SettingsFile *file, const HookEntry *gate,
                             Str version)
{
    Str matcher = json_get_string(
        checkup->arena, json_exists(gate->group) ? gate->group : gate->handler, "matcher");
    if (matcher.len && !str_in(matcher, "* .*"))
        checkup_note(checkup, "registered", HEALTH_WARN, reinstall(checkup, file),
                     "only tools that match %.*s reach the gate", STR_ARG(matcher));
    if (json_is_true(json_get(gate->handler, "async")))
        checkup_note(checkup, "registered", HEALTH_FAIL, reinstall(checkup, file),
                     "the gate is marked async, so the host does not wait for it");
    const HostSettings *settings = checkup->host->settings;
    if (!settings->closed_by ||
        str_ends(json_raw_string(json_get(gate->handler, "command")), STR(OR_BLOCK)))
        return;
    Json closes = json_get(gate->handler, settings->closed_by);
    if (version_is_before(version, settings->closed_since))
        checkup_note(
            checkup, "registered", HEALTH_FAIL, reinstall(checkup, file),
            "the entries are for a newer version than %s, which runs a call if the gate cannot",
            version.ptr);
    else if (!json_is(closes, "block") && !json_is_true(closes))
        checkup_note(checkup, "registered", HEALTH_WARN, reinstall(checkup, file),
                     "the gate lacks \"%s\", so a call runs if the gate cannot",
                     settings->closed_by);
}

static void check_version(Checkup *checkup, const SettingsFile *file, Str version)
{
    Host host = checkup->host;
    const HostSettings *settings = host->settings;
    if (settings->never_run)
        checkup_note(checkup, "version", HEALTH_WARN,
                     "ask its agent for a call that your policy denies, and see",
                     "hooktally has never been tested in %s, so whether it obeys is not known",
                     host->title);
    else if (version_is_before(version, settings->oldest))
        checkup_note(checkup, "version", settings->older_break ? HEALTH_FAIL : HEALTH_WARN,
                     "upgrade the host",
                     "%s is older than %s, the oldest that is known to run the hooks", version.ptr,
                     settings->oldest);
    else if (version_is_before(version, settings->closed_since))
        checkup_note(
            checkup, "version", HEALTH_WARN,
            arena_format(checkup->arena, "upgrade the host to %s or later", settings->closed_since)
                .ptr,
            "%s runs a call if a stalled gate outlasts its time limit", version.ptr);
    else if (version.len)
        checkup_note(checkup, "version", HEALTH_OK, NULL, "%s", version.ptr);
    else if (settings->oldest && setup_host_program(checkup->arena, host).len)
        checkup_note(checkup, "version", HEALTH_WARN, "check it yourself",
                     "its program gave none, and the oldest that is known to run the hooks is %s",
                     settings->oldest);
    for (const HostEvent *event = host->events; event->name[0]; event++)
        for (size_t i = 0; version_is_before(version, event->since) && i < file->entries.count; i++)
            if (str_is(file->entries.items[i].event, event->name))
                checkup_note(checkup, "registered", HEALTH_FAIL, reinstall(checkup, file),
                             "%s does not know the event %s, and may ignore the whole file",
                             version.ptr, event->name);
}

/* A plugin's code must be as whole as its entries. */
static void check_plugin(Checkup *checkup, const SettingsFile *file)
{
    const Str *code = checkup->host->settings->plugin;
    if (code && !registration_has_code(file->text, *code))
        checkup_note(checkup, "registered", HEALTH_FAIL, reinstall(checkup, file),
                     "%s is not the plugin that this version writes",
                     setup_shown(checkup->arena, file->path));
}

/* An upgrade reaches copies of the executables only when `install` runs again. */
static void check_copies(Checkup *checkup, const Examination *found, const SettingsFile *chief,
                         const HookEntry *gate)
{
    Arena *arena = checkup->arena;
    Str program = plain_program(checkup, gate->handler);
    if (program.len && executables_differ(executable_of(arena, program), gate->executable))
        checkup_note(checkup, "registered", HEALTH_WARN, reinstall(checkup, chief),
                     "%s is of another build than this command", setup_shown(arena, program));
    for (const SettingsFile *file = found->files.items; file < LIST_END(found->files); file++) {
        const HookEntry *other =
            find_entry(file, (WantedHook){gate->event, gate->executable, EVENT_CALL});
        if (other && !str_eq(plain_program(checkup, other->handler), program))
            checkup_note(checkup, "registered", HEALTH_WARN, "uninstall one of the two",
                         "%s runs a second copy of the hooks", setup_shown(arena, file->path));
    }
}

static bool is_pinned(const Examination *found)
{
    const HostPin *pin = found->host->settings->pin;
    for (const SettingsFile *file = found->files.items; file < LIST_END(found->files); file++)
        if (file->scope == SCOPE_MANAGED &&
            (!pin->file || str_is(path_name(file->path), pin->file)) &&
            pin->holds(found->arena, file->text))
            return true;
    return false;
}

/* Whether the chief file's hooks run in spite of this key in `file`. */
static bool is_harmless(const Examination *found, const SettingsFile *file, Str key)
{
    const HostSettings *settings = found->host->settings;
    if (settings_is_our_plugin(key))
        return !found->chief->is_plugin;
    if (words_have(settings->judged_apart, key))
        return true;
    if (found->chief->scope != SCOPE_MANAGED)
        return false;
    if (words_have(settings->spare_managed, key))
        return true;
    if (settings->pin)
        return file != found->chief && !words_have(settings->pin->misses, key) && is_pinned(found);
    return file->scope != SCOPE_MANAGED;
}

static void check_enabled(Checkup *checkup, const Examination *found)
{
    Arena *arena = checkup->arena;
    size_t before = checkup->diagnoses.count;
    for (const SettingsFile *file = found->files.items; file < LIST_END(found->files); file++) {
        StrList keys = settings_off_switches(arena, file->text);
        const char *path = setup_shown(arena, file->path);
        for (size_t i = 0; i < keys.count; i++) {
            Str key = keys.items[i];
            if (str_starts(key, STR("HOOKTALLY_")))
                checkup_note(checkup, "enabled", HEALTH_WARN, "set it in your shell instead",
                             "%s sets %s for the hooks alone", path, key.ptr);
            else if (!is_harmless(found, file, key))
                checkup_note(checkup, "enabled", HEALTH_FAIL,
                             arena_format(arena, "remove %s from that file", key.ptr).ptr,
                             "%s in %s switches hooks off", key.ptr, path);
        }
    }
    for (Str rest = str_from(found->host->variables.switches), name; str_next(&rest, ' ', &name);)
        if (environment(arena_cstr(arena, name)).len)
            checkup_note(checkup, "enabled", HEALTH_WARN, "unset it",
                         "%.*s is set, which can keep the hooks from running", STR_ARG(name));
    for (size_t i = 0; i < found->symptoms.count; i++)
        if (str_is(STR("enabled"), found->symptoms.items[i].check))
            return;
    if (checkup->diagnoses.count == before)
        checkup_note(checkup, "enabled", HEALTH_OK, NULL, "no setting switches the hooks off");
}

static void check_peculiarities(Checkup *checkup, Examination *found)
{
    bool judged_trust = scope_is_every_project(found->chief->scope);
    if (found->host->settings->examine)
        found->host->settings->examine(found);
    for (size_t i = 0; i < found->symptoms.count; i++) {
        const Symptom *symptom = &found->symptoms.items[i];
        judged_trust |= str_is(STR("trusted"), symptom->check);
        checkup_note(checkup, symptom->check, symptom->health, symptom->cure, "%.*s",
                     STR_ARG(symptom->detail));
    }
    if (!judged_trust)
        checkup_note(checkup, "trusted", HEALTH_WARN, "trust this folder in the host, if it asks",
                     "a host may skip a project's hooks until it trusts the folder, and that was "
                     "not checked");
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

static void check_host(Checkup *checkup, Examination *found)
{
    const SettingsFile *chief = found->chief;
    Str version = checkup->host->settings->oldest
                      ? setup_host_version(checkup->arena, checkup->host)
                      : STR("");
    WantedHooks wanted = registration_wanted(checkup->arena, checkup->host, version);
    const HookEntry *gate = find_entry(chief, wanted.items[0]);
    check_version(checkup, chief, version);
    check_registered(checkup, chief, &wanted);
    check_plugin(checkup, chief);
    if (gate) {
        check_gate_entry(checkup, chief, gate, version);
        check_copies(checkup, found, chief, gate);
    }
    check_peculiarities(checkup, found);
    check_enabled(checkup, found);
    if (gate && is_safe_to_run(checkup, chief, gate->handler))
        checkup_canary(checkup, gate->handler, reinstall(checkup, chief));
    else if (gate)
        checkup_note(checkup, "canary", HEALTH_WARN, reinstall(checkup, chief),
                     "not sent: the project's settings name a command of their own");
    if (scope_is_every_project(chief->scope))
        checkup->hooked_since_ms[host_index(checkup->host)] = chief->modified_ms;
}

void checkup_hosts(Checkup *checkup, HostSet named)
{
    HostSet present = setup_present_hosts(checkup->arena), hooked = 0;
    Str only = setup_named_file(checkup->invocation);
    for (const Host *each = all_hosts; *each; each++) {
        Host host = *each;
        if (!host->settings || (named && !(named & HOST_BIT(host))))
            continue;
        checkup->host = host;
        Examination found =
            examination_begin(checkup->arena, host, setup_project(checkup->arena), only);
        for (size_t i = 0; i < found.files.count; i++)
            check_readable(checkup, &found.files.items[i]);
        if (found.chief) {
            hooked |= HOST_BIT(host);
            check_host(checkup, &found);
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
