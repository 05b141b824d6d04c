/* Exceptions. Each is weighed for one hit, so it never covers the rest of a call. */
#include "policy/rules/matcher.h"

enum { RULE, TOOL, CWD, COMMAND, PATH, UNTIL, REASON, KEY_COUNT };

static bool has_authority(const Policy *policy, const PolicyFile *granting, const PolicyFile *owner,
                          const Finding *finding)
{
    if (!granting->image)
        return false;
    if (granting->layer == LAYER_MANAGED)
        return true;
    return granting->trusted && !finding->always &&
           !(owner->layer == LAYER_BUILT_IN && policy_locks(policy, "packs"));
}

bool exception_names(Str wanted, Str rule)
{
    return str_ends(wanted, STR("*")) ? str_starts(rule, str_take(wanted, wanted.len - 1))
                                      : str_eq(rule, wanted);
}

static bool covers(Matcher *matcher, const Json *keys, Str rule, Hit hit)
{
    if (!exception_names(json_raw_string(keys[RULE]), rule) ||
        matcher->now_ms > json_int(keys[UNTIL], INT64_MAX))
        return false;
    if (json_exists(keys[TOOL]) &&
        !matcher_test(matcher, keys[TOOL], REGEX_WHOLE, matcher->subject->call->tool))
        return false;
    if (json_exists(keys[CWD]) &&
        !matcher_test_folder(matcher, keys[CWD], matcher_cwd(matcher, hit)))
        return false;
    if (json_exists(keys[COMMAND]) &&
        !(hit.command && matcher_test(matcher, keys[COMMAND], REGEX_SEARCH, hit.command->text)))
        return false;
    return !json_exists(keys[PATH]) ||
           (hit.path &&
            matcher_test_path(matcher, keys[PATH], hit.path->path, hit.path->recursive));
}

static void note_excepted(Matcher *matcher, Finding finding, const PolicyFile *granting,
                          Json reason)
{
    for (size_t i = 0; i < matcher->ruling->excepted.count; i++)
        if (str_eq(matcher->ruling->excepted.items[i].rule, finding.rule) &&
            matcher->ruling->excepted.items[i].layer == finding.layer)
            return;
    Str why = json_string(matcher->arena, reason);
    finding.detail =
        arena_format(matcher->arena, "excepted by the %s policy%s%.*s",
                     layer_name(granting->layer).ptr, why.len ? ": " : "", STR_ARG(why));
    *LIST_PUSH(matcher->arena, &matcher->ruling->excepted) = finding;
}

bool matcher_report(Matcher *matcher, const PolicyFile *source, Finding finding, Hit hit)
{
    const Policy *policy = matcher->policy;
    finding.layer = source->layer;
    finding.subject = hit.path ? hit.path->path : hit.command ? hit.command->text : finding.subject;
    for (size_t i = 0; i < policy->sources.count; i++) {
        const PolicyFile *granting = &policy->sources.items[i];
        if (!has_authority(policy, granting, source, &finding))
            continue;
        for (JsonCursor at = json_each(image_json(granting->image, granting->image->exceptions));
             json_next(&at);) {
            Json keys[KEY_COUNT];
            json_pick(at.value, "rule tool cwd command path until reason", keys);
            if (covers(matcher, keys, finding.rule, hit)) {
                note_excepted(matcher, finding, granting, keys[REASON]);
                return false;
            }
        }
    }
    ruling_add(matcher->arena, matcher->ruling, finding);
    return true;
}
