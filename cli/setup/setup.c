#include "cli/setup/setup.h"

#include <errno.h>
#include <unistd.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "base/system/process.h"
#include "base/system/repo.h"
#include "base/text/text.h"
#include "cli/terminal/terminal.h"
#include "cli/terminal/words.h"
#include "policy/protect/protect.h"

enum { VERSION_WAIT_MS = 10000 };

static const char *const scope_names[] = {"user", "project", "local", "managed"};

HostSet setup_hosts_with(Scope scope)
{
    HostSet hosts = 0;
    for (const Host *host = all_hosts; *host; host++)
        if ((*host)->settings && (*host)->settings->files[scope])
            hosts |= HOST_BIT(*host);
    return hosts;
}

Str setup_named_file(const Invocation *invocation)
{
    Str file = option_value(invocation, "settings");
    return file.len ? path_resolve(invocation->arena, path_current(invocation->arena), file) : file;
}

bool setup_named_hosts(const Invocation *invocation, HostSet *hosts, Error *error)
{
    StrList names = option_values(invocation, "host");
    for (size_t i = 0; i < invocation->operands.count; i++)
        str_list_add(invocation->arena, &names, invocation->operands.items[i]);
    *hosts = 0;
    for (size_t i = 0; i < names.count; i++) {
        Host host = host_from_name(names.items[i]);
        if (!(host && host->settings) && !str_is(names.items[i], "all"))
            return fail(error, "unknown host '%s'; use one of %s", names.items[i].ptr,
                        host_choices_to_install);
        *hosts |= host ? HOST_BIT(host) : setup_hosts_with(SCOPE_USER);
    }
    Str file = setup_named_file(invocation);
    if (file.len && !*hosts)
        *hosts = HOST_BIT(settings_host(file, NULL) ? settings_host(file, NULL) : host_neutral());
    if (file.len && (*hosts & (*hosts - 1)))
        return fail(error, "--settings names one host's file, so give one host");
    return true;
}

Str setup_find_program(Arena *arena, const char *name)
{
    for (Str rest = environment("PATH"), folder; str_next(&rest, ':', &folder);) {
        Str program = path_join(arena, folder, str_from(name));
        if (folder.len && access(program.ptr, X_OK) == 0 && !folder_exists(program.ptr))
            return program;
    }
    return STR("");
}

Str setup_host_program(Arena *arena, Host host)
{
    return setup_find_program(arena, arena_cstr(arena, words_first(host->programs)));
}

HostSet setup_present_hosts(Arena *arena)
{
    HostSet hosts = 0;
    for (const Host *host = all_hosts; *host; host++)
        if ((*host)->settings && (folder_exists(settings_home(arena, *host).ptr) ||
                                  setup_host_program(arena, *host).len))
            hosts |= HOST_BIT(*host);
    return hosts;
}

/* The first word such as 2.1.96, without any suffix. */
static Str version_in(Str text)
{
    for (size_t start = 0, end; start < text.len; start = end + 1) {
        for (end = start; end < text.len && (is_digit(text.ptr[end]) || text.ptr[end] == '.');)
            end++;
        Str word = str_between(text.ptr + start, text.ptr + end);
        if (word.len && is_digit(word.ptr[0]) && str_has_char(word, '.'))
            return str_take(word, word.len - str_ends(word, STR(".")));
    }
    return STR("");
}

Str setup_host_version(Arena *arena, Host host)
{
    ProcessRequest request = {.timeout_ms = VERSION_WAIT_MS, .folder = STR("/")};
    ProcessResult result;
    Str program = setup_host_program(arena, host);
    if (!path_is_absolute(program))
        return STR("");
    str_list_add(arena, &request.arguments, program);
    str_list_add(arena, &request.arguments, STR("--version"));
    return process_run(arena, &request, &result, NULL) && result.status == 0
               ? arena_copy(arena, version_in(result.output))
               : STR("");
}

Str setup_project(Arena *arena)
{
    Str here = path_current(arena), worktree = repo_find(arena, here).worktree;
    return worktree.len ? worktree : here;
}

const char *setup_shown(Arena *arena, Str path)
{
    return text_visible(arena, words_path(arena, path, STR(""))).ptr;
}

static bool read_options(Invocation *invocation, SetupPlan *plan, Error *error)
{
    Arena *arena = invocation->arena;
    *plan = (SetupPlan){.invocation = invocation,
                        .arena = arena,
                        .root = option_value(invocation, "root"),
                        .dry_run = option_given(invocation, "dry-run")};
    int given = 0;
    for (Scope scope = SCOPE_USER; scope <= SCOPE_MANAGED; scope++)
        if (option_given(invocation, scope_names[scope])) {
            plan->scope = scope;
            given++;
        }
    if (given + (plan->scope != SCOPE_MANAGED && option_given(invocation, "settings")) > 1)
        return fail(error, "give only one of --user, --project, --local, --managed and --settings");
    if (plan->root.len && plan->scope != SCOPE_MANAGED)
        return fail(error, "--root goes with --managed");
    if (plan->root.len)
        plan->root = path_resolve(arena, path_current(arena), plan->root);
    if (str_is(plan->root, "/"))
        plan->root = STR("");
    return place_user_home(arena).len || fail(error, "HOME is not set");
}

static bool add_file(SetupPlan *plan, Host host, Str path, Error *error)
{
    const HostPin *pin = host->settings->pin;
    bool only_pins = pin && pin->file && str_is(path_name(path), pin->file);
    SettingsChange *change = LIST_PUSH(plan->arena, &plan->changes);
    *change = (SettingsChange){
        .host = host,
        .path = path,
        .takes_hooks = !only_pins,
        .takes_pin = only_pins || (pin && !pin->file && plan->scope == SCOPE_MANAGED),
        .backup = arena_format(plan->arena, "%s.hooktally-backup", path.ptr)};
    change->exists = file_read(plan->arena, path.ptr, SETTINGS_LIMIT, &change->before, error);
    change->after = change->before;
    return change->exists || error->code == ENOENT || error->code == ENOTDIR;
}

/* A full path goes under the root, unless it is there already. */
static Str file_of(const SetupPlan *plan, Host host)
{
    Arena *arena = plan->arena;
    Str path = setup_named_file(plan->invocation);
    if (!path.len)
        path = settings_file(arena, host, plan->scope, setup_project(arena));
    else if (!path_is_absolute(option_value(plan->invocation, "settings")) || !plan->root.len ||
             path_within(path, plan->root))
        return path;
    return arena_format(arena, "%.*s%s", STR_ARG(plan->root), path.ptr);
}

static bool add_host(SetupPlan *plan, Host host, Error *error)
{
    const HostPin *pin = host->settings->pin;
    Str file = file_of(plan, host);
    if (!add_file(plan, host, file, error))
        return false;
    return plan->scope != SCOPE_MANAGED || !pin || !pin->file ||
           option_given(plan->invocation, "settings") ||
           add_file(plan, host, path_join(plan->arena, path_parent(file), str_from(pin->file)),
                    error);
}

bool setup_begin(Invocation *invocation, HostSet unnamed, SetupPlan *plan, Error *error)
{
    if (!read_options(invocation, plan, error) ||
        !setup_named_hosts(invocation, &plan->named, error))
        return false;
    HostSet able = setup_hosts_with(plan->scope),
            hosts = plan->named ? plan->named : unnamed & able;
    if (plan->named == setup_hosts_with(SCOPE_USER))
        hosts = able;
    else if (!hosts)
        hosts = HOST_BIT(host_neutral());
    /* Every user must be able to read what an administrator writes. */
    if (plan->scope == SCOPE_MANAGED)
        umask(022);
    for (const Host *host = all_hosts; *host; host++) {
        if (hosts & ~able & HOST_BIT(*host))
            return fail(error, "%s has no %s settings; use --project", (*host)->title,
                        scope_names[plan->scope]);
        if (hosts & HOST_BIT(*host) && !add_host(plan, *host, error))
            return false;
    }
    return true;
}

int setup_trouble(const SetupPlan *plan, const Error *error)
{
    return error->code == EACCES && plan->scope == SCOPE_MANAGED
               ? trouble_saying("%s; --managed needs root, so use sudo", error->message)
               : trouble(error);
}

bool setup_alters(const SettingsChange *change)
{
    return change->removes || !str_eq(change->before, change->after);
}

bool setup_confirm(const SetupPlan *plan, Error *error)
{
    return plan->scope != SCOPE_MANAGED || plan->root.len || !isatty(STDIN_FILENO) ||
           terminal_confirm(plan->invocation, STR("Change the hooks of every user here?"), error);
}

static bool write_like(const char *path, Str content, const struct stat *model, Error *error)
{
    if (!file_replace(path, content, model->st_mode & 0777, SYNC_FULL, error))
        return false;
    /* Under sudo the file would otherwise become root's. */
    if (geteuid() == 0 && lchown(path, model->st_uid, model->st_gid) != 0)
        return fail_errno(error, "cannot keep the owner of %s", path);
    return true;
}

static bool write_change(const SetupPlan *plan, const SettingsChange *change, bool back_up,
                         Error *error)
{
    Str real = path_real(plan->arena, change->path);
    if (change->removes)
        return unlink(real.ptr) == 0 || fail_errno(error, "cannot remove %s", real.ptr);
    bool private = plan->scope == SCOPE_USER;
    struct stat model = {
        .st_mode = private ? 0600 : 0644, .st_uid = geteuid(), .st_gid = getegid()};
    if (change->exists && stat(real.ptr, &model) != 0)
        return fail_errno(error, "cannot read %s", real.ptr);
    return folder_make(arena_cstr(plan->arena, path_parent(real)), private ? 0700 : 0755, error) &&
           (!back_up || write_like(change->backup.ptr, change->before, &model, error)) &&
           write_like(real.ptr, change->after, &model, error);
}

/* A live session would otherwise take the change for the agent's, and refuse it. */
static void tell_self_protection(Arena *arena, Str file)
{
    Policy *policy = policy_load(arena, &(PolicyRequest){.read_only = true});
    if (folder_exists(policy_state_folder(policy).ptr))
        protect_note_settings(arena, policy_state_folder(policy), file);
    policy_release(policy);
}

bool setup_write(const SetupPlan *plan, const SettingsChange *change, bool back_up, Error *error)
{
    if (!write_change(plan, change, back_up, error))
        return false;
    if (host_can(change->host, HOST_REPORTS_SETTINGS) && plan->scope != SCOPE_MANAGED)
        tell_self_protection(plan->arena, change->path);
    return true;
}
