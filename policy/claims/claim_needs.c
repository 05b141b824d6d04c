/* The facts that the profile `full` compares a claim with, and that only a person can supply. */
#include "base/text/text.h"
#include "policy/claims/claim_effect.h"
#include "policy/claims/claims.h"
#include "policy/load/layers.h"
#include "policy/rules/pattern.h"

enum { LONGEST_SHOWN = 200 };

static bool is_routed(Arena *arena, const Policy *policy, Str tool)
{
    Json routes = policy_setting(policy, "claims.routes");
    for (JsonCursor at = json_each(routes); json_next(&at);)
        if (patterns_test(policy->patterns, json_get_string(arena, at.value, "tool"), REGEX_WHOLE,
                          tool) == REGEX_MATCH)
            return true;
    return !json_exists(routes);
}

static void add_name(Buf *names, Str name)
{
    buf_format(names, "%s%.*s", names->len ? ", " : "", STR_ARG(name));
}

/* A pattern cannot list its tools, so it counts only if it matches none that we know. */
static Str unregistered_tools(Arena *arena, const Policy *policy, Str required)
{
    Json registry = policy_setting(policy, "claims.tools");
    Buf names = buf_new(arena);
    if (pattern_is_names(required)) {
        for (Str name; str_next(&required, '|', &name);)
            if (!str_in(name, BUILT_IN_TOOLS) && !json_exists(json_get_str(registry, name)))
                add_name(&names, name);
        return buf_str(&names);
    }
    for (JsonCursor at = json_each(registry); json_next(&at);)
        if (policy_names(policy, "claims.require", json_string(arena, at.key)))
            return STR("");
    bool wants_mcp = str_contains(required, STR("mcp__")) ||
                     policy_names(policy, "claims.require", STR("mcp__server__tool"));
    for (Str rest = STR(BUILT_IN_TOOLS), name; !wants_mcp && str_next(&rest, ' ', &name);)
        if (policy_names(policy, "claims.require", name))
            return STR("");
    return required;
}

static Str unrouted_tools(Arena *arena, const Policy *policy)
{
    Buf names = buf_new(arena);
    for (JsonCursor at = json_each(policy_setting(policy, "claims.tools")); json_next(&at);) {
        Str name = json_string(arena, at.key);
        if (policy_names(policy, "claims.require", name) && !is_routed(arena, policy, name))
            add_name(&names, name);
    }
    return buf_str(&names);
}

static void add_missing(Arena *arena, MissingFacts *missing, const char *fact, Str tools,
                        const char *outcome, const char *cure)
{
    if (tools.len)
        *LIST_PUSH(arena, missing) = (MissingFact){
            arena_format(arena, "claims.profile is full, but %s, so every claim for %.*s is %s",
                         fact, STR_ARG(text_line(arena, tools, LONGEST_SHOWN)), outcome),
            cure};
}

MissingFacts claims_missing_facts(Arena *arena, const Policy *policy, Str project, int64_t now_ms)
{
    MissingFacts missing = {0};
    Str required = json_string(arena, policy_setting(policy, "claims.require"));
    if (required.len == 0 || claims_profile(policy) < PROFILE_FULL)
        return missing;
    Intent intent = intent_find(arena, policy, STR(""), project, now_ms);
    if (!intent_holds(&intent, now_ms))
        add_missing(arena, &missing,
                    json_exists(intent.terms) ? "this project's intent certificate has expired"
                                              : "this project has no intent certificate",
                    required, "held",
                    "run `hooktally intent`, set claims.intent, or use `profile: payload`");
    add_missing(
        arena, &missing, "the tool registry has no entry",
        unregistered_tools(arena, policy, required), "held",
        "fill claims.tools from `hooktally policy show --draft`, or use `profile: payload`");
    add_missing(arena, &missing, "no route leads to the tool", unrouted_tools(arena, policy),
                "denied", "add a route to claims.routes");
    return missing;
}
