#include <stdio.h>
#include <unistd.h>

#include "base/system/file.h"
#include "cli/setup/line_diff.h"
#include "cli/setup/setup.h"

static bool strip(Arena *arena, const SettingsChange *change, Str *text, Error *error)
{
    if (change->takes_pin && (!change->takes_hooks || settings_hold_hooks(*text)))
        *text = change->host->settings->pin->remove(arena, *text);
    return !change->takes_hooks || registration_remove(arena, *text, text, error);
}

/* Whether installing into `original` and uninstalling again gives what the file is about to be. If
 * so, nobody has changed it since, and `original` has its very bytes. */
static bool came_from(Arena *arena, const SettingsChange *change, Str original)
{
    Str text = original;
    if (change->takes_hooks &&
        !(registration_remove(arena, text, &text, NULL) && str_eq(text, original) &&
          registration_add(arena, &(Installation){.host = change->host, .folder = STR("/")}, text,
                           &text, NULL)))
        return false;
    return strip(arena, change, &text, NULL) && str_eq(text, change->after);
}

static bool plan_change(Arena *arena, SettingsChange *change, Error *error)
{
    if (!strip(arena, change, &change->after, error))
        return fail_within(error, "nothing was changed, since %s does not parse", change->path.ptr);
    Str original;
    if (!setup_alters(change))
        return true;
    if (file_read(arena, change->backup.ptr, SETTINGS_LIMIT, &original, NULL) &&
        came_from(arena, change, original))
        change->after = original;
    else if (came_from(arena, change, STR("")))
        change->removes = true;
    return true;
}

static bool apply(const SetupPlan *plan, const SettingsChange *change, Error *error)
{
    Str original;
    if (plan->dry_run) {
        line_diff_print(plan->arena, change->path, change->before,
                        change->removes ? STR("") : change->after);
        return true;
    }
    if (!setup_write(plan, change, false, error))
        return false;
    if (file_read(plan->arena, change->backup.ptr, SETTINGS_LIMIT, &original, NULL) &&
        (str_eq(original, change->after) || (change->removes && settings_hold_hooks(original))))
        unlink(change->backup.ptr);
    printf("%s: hooks removed from %s\n", host_title(change->host),
           setup_shown(plan->arena, change->path));
    return true;
}

/* With the executables gone, what is left here would block every call. */
static bool print_remains(const SetupPlan *plan)
{
    bool any = false;
    for (size_t i = 0; i < plan->changes.count; i++) {
        const SettingsChange *change = &plan->changes.items[i];
        if (!settings_hold_hooks(change->after))
            continue;
        any = true;
        printf("%s: %s still runs hooktally, by its plugin or in a longer command\n",
               host_title(change->host), setup_shown(plan->arena, change->path));
    }
    return any;
}

static int run(Invocation *invocation)
{
    SetupPlan plan;
    Error error;
    if (!setup_begin(invocation, setup_hosts_with(SCOPE_USER), &plan, &error))
        return trouble(&error);
    bool any = false;
    for (size_t i = 0; i < plan.changes.count; i++) {
        SettingsChange *change = &plan.changes.items[i];
        /* Another host's broken file is no reason to keep these hooks. */
        bool concerned = plan.changes.count == 1 || str_contains(change->before, STR("hooktally"));
        if (concerned && !plan_change(plan.arena, change, &error))
            return trouble(&error);
        any |= setup_alters(change);
    }
    if (any && !plan.dry_run && !setup_confirm(&plan, &error))
        return trouble(&error);
    for (size_t i = 0; i < plan.changes.count; i++)
        if (setup_alters(&plan.changes.items[i]) && !apply(&plan, &plan.changes.items[i], &error))
            return setup_trouble(&plan, &error);
    bool remains = print_remains(&plan);
    if (any)
        puts(plan.dry_run ? "Dry run: nothing was written."
                          : "The ledgers stay, and so do the executables, which open sessions may "
                            "still call.");
    else if (!remains)
        puts("These settings have no hooks of ours. `hooktally doctor` lists any that do.");
    return EXIT_FINE;
}

const Verb verb_uninstall = {
    .name = "uninstall",
    .group = GROUP_SETUP,
    .operands = "[HOST...]",
    .summary = "take the hooks out again",
    .description = "Removes hooktally's entries from every host's settings. A file that you have "
                   "not changed since `install` gets back its exact bytes, and one that `install` "
                   "created is removed. Ledgers, keys and policy stay.",
    .options = (const Option[]){OPTIONS_SETUP, {0}},
    .examples = (const Example[]){{"hooktally uninstall", "from your own settings"},
                                  {"hooktally uninstall --project --dry-run",
                                   "see what would leave this project's settings"},
                                  {0}},
    .run = run,
};
