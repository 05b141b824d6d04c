#include "policy/rules/afterwards.h"

#include "policy/rules/matcher.h"

static bool is_excepted(Matcher *matcher, Str rule, Hit hit)
{
    Finding finding = {.rule = rule, .action = DECISION_FLAG};
    return !matcher_report(matcher, matcher->policy->sources.items, finding, hit);
}

bool afterwards_applies(const Policy *policy, World *world, const ToolCall *call, const char *rule,
                        Str path, int64_t now_ms)
{
    Str id = str_from(rule);
    Subject subject = {0};
    Ruling unused = {0};
    Error error;
    if (policy_pack_is_off(policy, str_take(id, str_find_char(id, '.'))))
        return false;
    if (!subject_analyse(world, call, &subject, &error))
        return true;
    Matcher matcher = {.policy = policy,
                       .subject = &subject,
                       .arena = world->arena,
                       .now_ms = now_ms,
                       .ruling = &unused};
    const Effects *effects = &subject.effects;
    PathEffect named = {.path = path, .command = -1};
    bool excepted = is_excepted(&matcher, id, (Hit){.path = path.len ? &named : NULL});
    for (size_t i = 0; !excepted && i < effects->commands.count; i++)
        excepted = is_excepted(&matcher, id, (Hit){.command = &effects->commands.items[i]});
    for (size_t i = 0; !excepted && !path.len && i < effects->paths.count; i++)
        excepted = is_excepted(&matcher, id, (Hit){.path = &effects->paths.items[i]});
    return !excepted;
}
