#include "policy/protect/guards.h"

#include "base/system/path.h"
#include "base/text/regex.h"
#include "hosts/settings.h"
#include "hosts/tool_verbs.h"
#include "policy/load/packs.h"

#define GRANTING_VERBS                                                                             \
    "approve reject dismiss trust pause intent erase prune install uninstall work mcp"
/* Of those verbs' options, the ones that take no value. */
#define PLAIN_SWITCHES                                                                             \
    "--yes -y --json --user --project --local --managed --value --all --revoke --discarded "       \
    "--force -f"
#define MOVING_VARIABLES "HOOKTALLY_HOME HOOKTALLY_POLICY HOME XDG_CONFIG_HOME XDG_STATE_HOME"
/* What would switch hooks off in any host that had it. */
#define ANY_HOSTS_OFF_ARGUMENTS "\\s--(?:no|disable)-hooks\\b"

Finding guard_finding(Guard guard)
{
    static const struct {
        const char *id;
        Decision action;
        const char *reason, *instead;
    } guards[GUARD_COUNT] = {
        [GUARD_STATE] = {"self-protection.state", DECISION_DENY,
                         "An agent may not change hooktally's records or state.",
                         "Read them with `hooktally log`; leave changes to the user."},
        [GUARD_KEYS] = {"self-protection.keys", DECISION_HOLD,
                        "These are the keys that vouch for the record.",
                        "Check the record with `hooktally verify`, which needs no secret."},
        [GUARD_KEPT] = {"self-protection.kept", DECISION_DENY,
                        "An agent may not read kept copies, which may hold secrets.",
                        "`hooktally changes` lists what changed; the user can see the diffs."},
        [GUARD_UNDO] =
            {"self-protection.undo", DECISION_HOLD,
             "This rewrites files outside the sandbox, and a person should see the plan.",
             "Show the user what `hooktally undo --dry-run` prints."},
        [GUARD_POLICY] = {"self-protection.policy", DECISION_DENY,
                          "An agent may not change the policy that it runs under.",
                          "Show the user the change that you propose."},
        [GUARD_EXECUTABLE] = {"self-protection.executable", DECISION_DENY,
                              "An agent may not change hooktally's executables.",
                              "Ask the user to upgrade or remove hooktally."},
        [GUARD_COPY] = {"self-protection.copy", DECISION_HOLD,
                        "Under another name, hooktally's own verbs would not be recognised.",
                        "Run it as `hooktally`."},
        [GUARD_VERB] = {"self-protection.verb", DECISION_DENY,
                        "Only a person may run a hooktally verb that grants or erases.",
                        "Ask the user to run it in a terminal of their own."},
        [GUARD_REVIEWER] = {"self-protection.reviewer", DECISION_HOLD,
                            "This would record a verdict on a session, from a reviewer you chose.",
                            "Ask the user to run it; `--dry-run` shows what would be sent."},
        [GUARD_ENVIRONMENT] = {"self-protection.environment", DECISION_DENY,
                               "This environment would start an agent outside hooktally's gate.",
                               "Start it with the environment as it is."},
        [GUARD_ARGUMENTS] = {"self-protection.host-hooks-off", DECISION_DENY,
                             "This would run an agent without its hooks.",
                             "Start it with its settings as they are."},
        [GUARD_SETTINGS] = {"self-protection.settings", DECISION_HOLD,
                            "This file decides which hooks run, and what the agent may do.",
                            "Show the user the change that you propose."},
        [GUARD_HOOKS_OFF] = {"self-protection.hooks-off", DECISION_DENY,
                             "This change would remove or disable hooktally's hooks.",
                             "Leave them as they are; the user can run `hooktally pause` or "
                             "`hooktally uninstall`."},
    };
    return (Finding){.rule = str_from(guards[guard].id),
                     .action = guards[guard].action,
                     .always = true,
                     .reason = str_from(guards[guard].reason),
                     .instead = str_from(guards[guard].instead)};
}

/* A word after an option may be that option's value, so it does not count. */
static bool has_switch(const Command *command, const char *switches)
{
    for (size_t i = 2; i < command->words.count; i++) {
        const Word *before = &command->words.items[i - 1];
        if (!before->known || str_is(before->text, "--"))
            return false;
        bool may_be_value = str_starts(before->text, STR("-")) &&
                            !str_has_char(before->text, '=') &&
                            !str_in(before->text, PLAIN_SWITCHES);
        if (!may_be_value && str_in(command->words.items[i].text, switches))
            return true;
    }
    return false;
}

/* `intent` with no class and no --clear only shows the certificate. */
static bool only_shows_intent(const Command *command)
{
    for (size_t i = 2; i < command->words.count; i++) {
        const Word *word = &command->words.items[i];
        if (!word->known ||
            !(str_in(word->text, "--show --json --session") || str_is(word[-1].text, "--session")))
            return false;
    }
    return true;
}

static bool may_ask_for_patch(const Command *command)
{
    for (size_t i = 2; i < command->words.count; i++) {
        Str word = command->words.items[i].text;
        if (str_starts(word, STR("--patc")) || str_starts(word, STR("-p")))
            return true;
    }
    return false;
}

static Guard guard_for_verb(const Command *command)
{
    if (command->words.count < 2)
        return GUARD_NONE;
    Word verb = command->words.items[1];
    if (!verb.known)
        return GUARD_VERB;
    bool rehearses = str_in(verb.text, "install uninstall erase prune review undo") &&
                     has_switch(command, "--dry-run -n");
    if (rehearses || has_switch(command, "--help -h") ||
        (str_is(verb.text, "intent") && only_shows_intent(command)))
        return GUARD_NONE;
    if (str_is(verb.text, "review"))
        return GUARD_REVIEWER;
    if (str_is(verb.text, "undo"))
        return GUARD_UNDO;
    if (str_is(verb.text, "changes") && may_ask_for_patch(command))
        return GUARD_KEPT;
    return str_in(verb.text, GRANTING_VERBS) ? GUARD_VERB : GUARD_NONE;
}

/* A harmless verb could be pointed at our own files: `hooktally report -o FILE`. */
static Guard guard_for_output(const Matcher *matcher, const Command *command)
{
    for (size_t i = 2; i < command->words.count; i++) {
        Str file = command->words.items[i].text;
        if (!str_in(command->words.items[i - 1].text, "-o --output") &&
            !str_eat(&file, STR("--output=")) && !str_eat(&file, STR("-o=")) &&
            !str_eat(&file, STR("-o")))
            continue;
        Effects written = {0};
        effects_add_file(matcher->subject->world,
                         command->cwd.len ? path_resolve(matcher->arena, command->cwd, file) : file,
                         ACCESS_WRITE, &written);
        Guard guard =
            written.paths.count ? guard_for_path(matcher, written.paths.items) : GUARD_NONE;
        if (guard)
            return guard;
    }
    return GUARD_NONE;
}

static bool is_moving(Str variable)
{
    return str_in(variable, MOVING_VARIABLES) || settings_evaded_by(variable);
}

static bool moves_gate(const Command *command)
{
    if (command->words.count == 2 && str_in(command->words.items[1].text, "--version --help -h"))
        return false;
    for (size_t i = 0; i < command->environment.count; i++) {
        Str assignment = command->environment.items[i];
        if (is_moving(str_take(assignment, str_find_char(assignment, '='))))
            return true;
    }
    for (size_t i = 0; i < command->unset.count; i++)
        if (str_is(command->unset.items[i], "*") || is_moving(command->unset.items[i]))
            return true;
    return false;
}

/* `--settings FILE`, where this call or this session wrote the file. */
static bool brings_own_settings(const Matcher *matcher, const Command *command)
{
    for (size_t i = 1; i < command->words.count; i++) {
        Str file = command->words.items[i].text;
        if (!str_is(command->words.items[i - 1].text, "--settings") &&
            !str_eat(&file, STR("--settings=")))
            continue;
        World *world = matcher->subject->world;
        if (settings_mention_switch(matcher->subject->command) ||
            settings_disable_hooks(world_script(
                world,
                path_resolve(matcher->arena, command->cwd.len ? command->cwd : world->cwd, file))))
            return true;
    }
    return false;
}

static bool switches_hooks_off(Arena *arena, Host host, const Command *command)
{
    if (!host->settings || !host->settings->off_arguments)
        return false;
    Str pattern =
        arena_format(arena, "%s|%s", host->settings->off_arguments, ANY_HOSTS_OFF_ARGUMENTS);
    return regex_test(regex_compile(arena, pattern, REGEX_SEARCH, NULL), command->text) !=
           REGEX_NO_MATCH;
}

static Guard guard_for_command(const Matcher *matcher, const Command *command)
{
    if (str_is(command->program, "hooktally")) {
        Guard guard = guard_for_output(matcher, command);
        return guard ? guard : guard_for_verb(command);
    }
    Host host = host_of_program(command->program);
    if (!host || command->traits & (TRAIT_REMOTE | TRAIT_CONTAINER))
        return GUARD_NONE;
    if (switches_hooks_off(matcher->arena, host, command))
        return GUARD_ARGUMENTS;
    if (brings_own_settings(matcher, command))
        return GUARD_HOOKS_OFF;
    return moves_gate(command) ? GUARD_ENVIRONMENT : GUARD_NONE;
}

static void report(Matcher *matcher, Guard guard, Hit hit)
{
    if (guard)
        matcher_report(matcher, matcher->policy->sources.items, guard_finding(guard), hit);
}

/* The packs take an MCP tool to read a path unless its verb says more. On our own paths, a verb
 * that is not known to read is taken to write. */
static void judge_server_files(Matcher *matcher)
{
    const Subject *subject = matcher->subject;
    Effects touched = {0};
    for (size_t i = 0; i < subject->mcp.paths.count; i++) {
        const McpPath *path = &subject->mcp.paths.items[i];
        if (path->access == ACCESS_READ &&
            tool_operation(subject->call->tool) > OPERATION_SUMMARIZE)
            effects_add_file(subject->world, path->path, ACCESS_WRITE, &touched);
    }
    for (size_t i = 0; i < touched.paths.count; i++)
        report(matcher, guard_for_path(matcher, &touched.paths.items[i]),
               (Hit){NULL, &touched.paths.items[i]});
}

void guards_judge(Matcher *matcher)
{
    if (policy_pack_is_off(matcher->policy, STR(SELF_PROTECTION)))
        return;
    judge_server_files(matcher);
    const Effects *effects = &matcher->subject->effects;
    for (size_t i = 0; i < effects->commands.count; i++)
        report(matcher, guard_for_command(matcher, &effects->commands.items[i]),
               (Hit){&effects->commands.items[i], NULL});
    for (size_t i = 0; i < effects->paths.count; i++) {
        const PathEffect *path = &effects->paths.items[i];
        const Command *command =
            path->command >= 0 ? &effects->commands.items[path->command] : NULL;
        report(matcher, guard_for_path(matcher, path), (Hit){command, path});
    }
}
