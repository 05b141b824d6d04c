#include <stdio.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/text/text.h"
#include "cli/gate/policy_view.h"
#include "cli/setup/executables.h"
#include "cli/setup/line_diff.h"
#include "cli/setup/setup.h"
#include "cli/terminal/terminal.h"

static Str choose_folder(const SetupPlan *plan)
{
    Str named = option_value(plan->invocation, "bin-dir");
    if (named.len)
        return path_resolve(plan->arena, path_current(plan->arena), named);
    return executables_folder(plan->arena, plan->scope == SCOPE_MANAGED, plan->root);
}

static bool plan_changes(SetupPlan *plan, Str folder, Error *error)
{
    for (size_t i = 0; i < plan->changes.count; i++) {
        SettingsChange *change = &plan->changes.items[i];
        /* Only some hosts' entries depend on the version, and an image's are not on this PATH. */
        if (change->takes_hooks && change->host->settings->closed_since && !plan->root.len)
            change->version = setup_host_version(plan->arena, change->host);
        const HostSettings *settings = change->host->settings;
        if (settings->older_break && version_is_before(change->version, settings->oldest))
            return fail(error,
                        "nothing was changed, since %s %s could lose its settings over our hooks; "
                        "upgrade it to %s or later, or name the other hosts with --host",
                        change->host->title, change->version.ptr, settings->oldest);
        Installation installation = {change->host, plan->scope, change->version, folder};
        if (change->takes_hooks &&
            !registration_add(plan->arena, &installation, change->before, &change->after, error))
            return fail_within(error, "nothing was changed, since %s does not parse",
                               change->path.ptr);
        if (change->takes_pin)
            change->after = change->host->settings->pin->add(plan->arena, change->after);
    }
    return true;
}

/* The backup that matters is of the file before it had our hooks; an upgrade keeps that one. */
static bool needs_backup(const SettingsChange *change)
{
    return change->exists &&
           !(settings_hold_hooks(change->before) && file_exists(change->backup.ptr));
}

static void print_off_switches(const SetupPlan *plan, const SettingsChange *change)
{
    StrList keys = settings_off_switches(plan->arena, change->after);
    for (size_t i = 0; i < keys.count; i++)
        if (!settings_is_our_plugin(keys.items[i]) &&
            !(plan->scope == SCOPE_MANAGED &&
              words_have(change->host->settings->spare_managed, keys.items[i])))
            print_styled(STYLE_FLAG, "  \"%s\" there switches hooks off or redirects hooktally.\n",
                         keys.items[i].ptr);
}

static void print_cautions(const SetupPlan *plan, const SettingsChange *change)
{
    const HostSettings *settings = change->host->settings;
    if (change->takes_pin && !settings->pin->holds(plan->arena, change->after))
        print_styled(STYLE_FLAG, "  Users can switch hooks off until you set %s there.\n",
                     settings->pin->advice);
    const char *obstacle =
        change->takes_hooks ? settings_unreadable(change->host, change->after) : NULL;
    if (obstacle)
        print_styled(STYLE_BAD,
                     "  %s ignores a file with %s: no hook runs until you remove that.\n",
                     host_title(change->host), obstacle);
    print_off_switches(plan, change);
    if (settings->caution && plan->scope != SCOPE_MANAGED && setup_alters(change))
        print_styled(STYLE_FLAG, "  %s\n", settings->caution);
}

static bool apply(const SetupPlan *plan, Str folder, Error *error)
{
    Arena *arena = plan->arena;
    Str target = arena_format(arena, "%.*s%s", STR_ARG(plan->root), folder.ptr);
    int copied;
    if (!setup_confirm(plan, error) || !executables_copy(arena, target, &copied, error))
        return false;
    if (copied)
        printf("Copied the executables to %s\n", setup_shown(arena, target));
    for (size_t i = 0; i < plan->changes.count; i++) {
        const SettingsChange *change = &plan->changes.items[i];
        bool alters = setup_alters(change), back_up = alters && needs_backup(change);
        if (alters && !setup_write(plan, change, back_up, error))
            return false;
        printf("%s: hooks %s in %s\n", host_title(change->host),
               !change->takes_hooks ? "required"
               : alters             ? "installed"
                                    : "already installed",
               setup_shown(arena, change->path));
        if (back_up)
            printf("  The file as it was: %s\n", setup_shown(arena, change->backup));
        print_cautions(plan, change);
    }
    return true;
}

static void print_next_steps(Arena *arena, Str folder)
{
    puts("\nNext:\n"
         "  hooktally doctor    prove that new sessions are gated and recorded\n"
         "  hooktally import    see what they would have stopped in your past sessions\n"
         "\nFor agents that run while you are away, set `approvals: {ask: never}` and a `notify`\n"
         "command in your policy, and come back to `hooktally status --since 12h`.");
    if (!setup_find_program(arena, "hooktally").len)
        printf("hooktally is not on your PATH yet: export PATH=%s:\"$PATH\"\n",
               text_shell_quote(arena, folder).ptr);
}

static void preview(const SetupPlan *plan, Str folder)
{
    for (size_t i = 0; i < plan->changes.count; i++) {
        const SettingsChange *change = &plan->changes.items[i];
        if (setup_alters(change))
            line_diff_print(plan->arena, change->path, change->before, change->after);
        else
            printf("%s: no change to %s\n", host_title(change->host),
                   setup_shown(plan->arena, change->path));
        print_cautions(plan, change);
    }
    printf("Dry run: nothing was written. The executables would be in %s\n",
           setup_shown(plan->arena, folder));
}

static HostSet never_run(void)
{
    HostSet hosts = 0;
    for (const Host *host = all_hosts; *host; host++)
        if ((*host)->settings && (*host)->settings->never_run)
            hosts |= HOST_BIT(*host);
    return hosts;
}

static void print_passed_over(HostSet hosts)
{
    for (const Host *host = all_hosts; *host; host++)
        if (hosts & HOST_BIT(*host))
            printf("%s: left alone, since hooktally has never been tested in it. To try it:\n"
                   "  hooktally install --host %s\n",
                   (*host)->title, (*host)->name);
}

static int run(Invocation *invocation)
{
    HostSet present = setup_present_hosts(invocation->arena);
    SetupPlan plan;
    Error error;
    if (!setup_begin(invocation, present & ~never_run(), &plan, &error))
        return trouble(&error);
    Str folder = choose_folder(&plan);
    if (!plan_changes(&plan, folder, &error))
        return trouble(&error);
    if (plan.dry_run) {
        preview(&plan, folder);
        return EXIT_FINE;
    }
    if (!apply(&plan, folder, &error))
        return setup_trouble(&plan, &error);
    if (!plan.named)
        print_passed_over(present & never_run());
    if (plan.scope == SCOPE_MANAGED && !plan.root.len && view_keep_managed(invocation->arena))
        puts(MANAGED_KEPT);
    if (!plan.root.len)
        print_next_steps(invocation->arena, folder);
    return EXIT_FINE;
}

const Verb verb_install = {
    .name = "install",
    .group = GROUP_SETUP,
    .operands = "[HOST...]",
    .summary = "put the hooks in the settings of your coding agents",
    .description =
        "Registers the hooks with every host that is on this machine, or with Claude Code if none "
        "is found. A host that hooktally has never been tested in must be named. Other settings, "
        "comments and other hooks stay as they are, and the old file is "
        "kept beside the new. Running it again changes nothing.\n\n"
        "From a build tree it first copies the executables to ~/.local/share/hooktally/bin, so "
        "the checkout can go; run it again after a new build.",
    .options =
        (const Option[]){OPTIONS_SETUP, {"bin-dir", "FOLDER", "keep the executables here", 0}, {0}},
    .examples =
        (const Example[]){
            {"hooktally install", "every host that you have, in every project"},
            {"hooktally install --dry-run", "see the change first"},
            {"hooktally install --host claude --project", "one host, in this project only"},
            {"sudo hooktally install --managed --host all", "for every user of this machine"},
            {0}},
    .run = run,
};
