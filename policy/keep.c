#include "policy/keep.h"

#include "policy/rules/matcher.h"

#define DISCARD_RULES "git.reset-hard git.discard-all git.forced-switch git.clean git.reverse-all"

/* Whether the command works on another repository than that of its folder, or on other terms. */
static bool is_redirected(const Command *command)
{
    for (size_t i = 0; i < command->environment.count; i++)
        if (str_starts(command->environment.items[i], STR("GIT_")))
            return true;
    for (size_t i = 0; i < command->words.count; i++)
        if (!command->words.items[i].known)
            return true;
    return command->traits & (TRAIT_REMOTE | TRAIT_CONTAINER) ||
           str_contains(command->canonical, STR(" --git-dir")) ||
           str_contains(command->canonical, STR(" --work-tree")) ||
           str_contains(command->canonical, STR(" --recurse")) ||
           str_contains(command->canonical, STR(" -c="));
}

Discard keep_discard_of(const Command *command)
{
    Str rest = command->canonical, verb = {0};
    /* `find -execdir` runs git in folders that we do not know. */
    if (str_in(command->program, "patch find gfind fd fdfind parallel"))
        return DISCARDS_UNSEEN;
    if (!str_in(command->program, "git hub") || command->traits & TRAIT_DRY_RUN ||
        !str_next(&rest, ' ', &verb) || !str_next(&rest, ' ', &verb))
        return DISCARDS_NOTHING;
    if (str_in(verb, "stash apply checkout-index read-tree submodule"))
        return DISCARDS_UNSEEN;
    bool is_wide = command->traits & TRAIT_SWEEPING;
    bool discards = str_is(verb, "reset")   ? str_contains(rest, STR("--hard"))
                    : str_is(verb, "clean") ? is_wide
                                            : str_in(verb, "checkout restore switch") &&
                                                  (is_wide || str_contains(rest, STR("--force")));
    if (!discards)
        return DISCARDS_NOTHING;
    if (is_redirected(command))
        return DISCARDS_UNSEEN;
    return str_is(verb, "clean") ? DISCARDS_UNTRACKED : DISCARDS_TRACKED;
}

void keep_mark_unsaved(const Subject *subject)
{
    for (size_t i = 0; i < subject->effects.paths.count; i++) {
        PathEffect *effect = &subject->effects.paths.items[i];
        if (effect->access != ACCESS_READ &&
            world_affirms(subject->world, FACT_UNSAVED, effect->path))
            effect->traits |= TRAIT_UNSAVED;
    }
}

static void judge_unkept(const Policy *policy, const Subject *subject, int64_t now_ms,
                         Ruling *ruling)
{
    Arena *arena = subject->world->arena;
    const Effects *effects = &subject->effects;
    Matcher matcher = {
        .policy = policy, .subject = subject, .arena = arena, .now_ms = now_ms, .ruling = ruling};
    for (size_t i = 0; i < effects->paths.count; i++) {
        const PathEffect *effect = &effects->paths.items[i];
        Str what = effect->access == ACCESS_READ
                       ? STR("")
                       : world_answer(subject->world, FACT_UNKEPT, effect->path);
        if (what.len == 0)
            continue;
        Finding finding = {
            .rule = STR(RULE_UNKEPT),
            .action = DECISION_HOLD,
            .reason = arena_format(
                arena,
                "This would destroy work that git does not hold and that cannot be kept: %.*s.",
                STR_ARG(what)),
            .instead = STR("Move it aside instead, or ask the user.")};
        Hit hit = {effect->command >= 0 ? &effects->commands.items[effect->command] : NULL, effect};
        matcher_report(&matcher, policy->sources.items, finding, hit);
    }
}

static Str with_stake(Arena *arena, Str reason, Str count, bool is_relaxed)
{
    bool is_one = str_is(count, "1");
    return arena_format(arena, "%.*s %.*s %s at stake%s.", STR_ARG(reason), STR_ARG(count),
                        is_one ? "file is" : "files are", is_relaxed ? ", and all is kept" : "");
}

static void judge_discards(const Policy *policy, const Subject *subject, Ruling *ruling)
{
    Str count = world_answer(subject->world, FACT_AT_STAKE, STR(""));
    if (count.len == 0)
        return;
    bool relaxes = json_is_true(policy_setting(policy, "keep.relax")) &&
                   (!policy_locks(policy, "packs") ||
                    policy_setting_layer(policy, "keep.relax") == LAYER_MANAGED) &&
                   world_affirms(subject->world, FACT_ALL_KEPT, STR(""));
    ruling->decision = DECISION_PASS;
    for (size_t i = 0; i < ruling->findings.count; i++) {
        Finding *finding = &ruling->findings.items[i];
        if (finding->layer == LAYER_BUILT_IN && str_in(finding->rule, DISCARD_RULES)) {
            bool is_relaxed = relaxes && !finding->always && finding->action > DECISION_FLAG;
            finding->reason = with_stake(subject->world->arena, finding->reason, count, is_relaxed);
            finding->action = is_relaxed ? DECISION_FLAG : finding->action;
        }
        ruling->decision = finding->action > ruling->decision ? finding->action : ruling->decision;
    }
}

void keep_judge(const Policy *policy, const Subject *subject, int64_t now_ms, Ruling *ruling)
{
    if (subject->world->answers.entries.count == 0)
        return;
    judge_discards(policy, subject, ruling);
    judge_unkept(policy, subject, now_ms, ruling);
}
