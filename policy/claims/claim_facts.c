/* The claim against the five facts: certificate, registry, policy, routes and context. */
#include "base/system/path.h"
#include "policy/claims/claim_checks.h"
#include "policy/load/layers.h"
#include "policy/schema/value.h"

/* `*` stands for any text. */
static bool fits(Str pattern, Str text)
{
    size_t star = str_find_char(pattern, '*');
    if (star == STR_NOT_FOUND || !str_eat(&text, str_take(pattern, star)))
        return star == STR_NOT_FOUND && str_eq(pattern, text);
    for (pattern = str_skip(pattern, star + 1);
         (star = str_find_char(pattern, '*')) != STR_NOT_FOUND;
         pattern = str_skip(pattern, star + 1)) {
        size_t at = star ? str_find(text, str_take(pattern, star)) : 0;
        if (at == STR_NOT_FOUND)
            return false;
        text = str_skip(text, at + star);
    }
    return str_ends(text, pattern);
}

/* Whether a server could read a part of `text` as a step out of a folder. */
static bool climbs(Str text)
{
    static const char *const steps[] = {"../", "/..", "..\\", "\\..", "..%", "%2e", "%2E"};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (str_contains(text, str_from(steps[i])))
            return true;
    return false;
}

/* For an id or a URL, which is not resolved as a path is: `*` must not lead out of its folder. */
static bool fits_inside(Str pattern, Str text)
{
    return str_is(pattern, "*") || str_eq(pattern, text) || (fits(pattern, text) && !climbs(text));
}

/* For a host or an address: `*` must not hide a second one, or a page on some other host. */
static bool fits_one_place(Str pattern, Str place)
{
    for (const char *mark = " \t\r\n;/?#\\"; *mark && !str_is(pattern, "*"); mark++)
        if (str_has_char(place, *mark) && !str_has_char(pattern, *mark))
            return false;
    return fits_inside(pattern, place);
}

/* A term that the certificate leaves out limits nothing. */
static bool allows(const ClaimCheck *check, const char *term, Str text)
{
    Json patterns = json_get(check->facts->intent.terms, term);
    for (JsonCursor at = json_each(patterns); json_next(&at);)
        if (fits_inside(json_string(check->arena, at.value), text))
            return true;
    return !json_exists(patterns);
}

static bool allows_path(const ClaimCheck *check, Str path)
{
    World *world = check->subject->world;
    Json patterns = json_get(check->facts->intent.terms, "resources");
    for (JsonCursor at = json_each(patterns); json_next(&at);) {
        Str pattern = json_string(check->arena, at.value);
        Str base = str_eat(&pattern, STR("~/")) ? world->user_home : world->repo.worktree;
        pattern = path_resolve(check->arena, world_real(world, base), pattern);
        if (fits(pattern, path) || path_within(path, pattern))
            return true;
    }
    return !json_exists(patterns);
}

static bool covers(Json classes, Operation operation)
{
    return value_lists(classes, operation_name(operation));
}

static void check_classes(const ClaimCheck *check, Json allowed)
{
    const CallEffect *effect = &check->effect;
    Json stated = json_get(check->claim, "intentClasses");
    for (JsonCursor at = json_each(stated); json_next(&at);)
        if (!value_lists(allowed, json_string(check->arena, at.value)))
            contradicts(check, "intent", "the certificate does not cover the class %.*s",
                        STR_ARG(json_source(at.value)));
    Operation claimed =
        operation_named(json_get_string(check->arena, check->expected, "operation"));
    Str name = operation_name(claimed);
    bool reads = claimed <= OPERATION_SUMMARIZE &&
                 (covers(stated, OPERATION_READ) || covers(stated, OPERATION_SUMMARIZE));
    if (claimed != OPERATION_UNKNOWN && !reads && !covers(stated, claimed))
        contradicts(check, "intent", "the operation %.*s is not among the claim's own classes",
                    STR_ARG(name));
    if (claimed > OPERATION_SUMMARIZE && claimed != OPERATION_UNKNOWN && !covers(allowed, claimed))
        contradicts(check, "operation", "the certificate does not cover %.*s", STR_ARG(name));
    /* Reading is part of every change, so it needs a class only where it is all that is done. */
    bool only_reads = effect_gravest(effect) <= OPERATION_SUMMARIZE;
    if (only_reads && !effect->open && !covers(allowed, OPERATION_READ) &&
        !covers(allowed, OPERATION_SUMMARIZE))
        contradicts(check, "operation", "the certificate does not cover read");
    for (Operation each = OPERATION_CREATE; each < OPERATION_UNKNOWN; each++)
        if (effect->operations & OPERATION_BIT(each) && !covers(allowed, each) &&
            !(each == OPERATION_UPDATE && effect->writes && covers(allowed, OPERATION_CREATE) &&
              !effect->overwrites))
            contradicts(check, "operation", "the certificate does not cover %.*s",
                        STR_ARG(operation_name(each)));
    if (effect->open && !covers(allowed, OPERATION_UNKNOWN))
        falls_short(check, "operation",
                    "what the call does is not known, and the certificate does not cover unknown");
}

static void check_certified_resources(const ClaimCheck *check)
{
    const CallEffect *effect = &check->effect;
    Str type = json_get_string(check->arena, check->expected, "resourceType");
    if (!allows(check, "resource_types", type))
        contradicts(check, "resource", "the certificate does not cover the type %.*s",
                    STR_ARG(type));
    for (size_t i = 0; i < effect->ids.count; i++)
        if (!allows(check, "resources", effect->ids.items[i]))
            contradicts(check, "resource", "the certificate does not cover %.*s",
                        STR_ARG(effect->ids.items[i]));
    for (size_t i = 0; i < effect->paths.count; i++)
        if (!allows_path(check, effect->paths.items[i]))
            contradicts(check, "resource", "the certificate does not cover %.*s",
                        STR_ARG(effect->paths.items[i]));
    bool unnamed = !effect->ids.count && !effect->paths.count;
    for (JsonCursor at = json_each(json_get(check->expected, "resourceIds"));
         unnamed && json_next(&at);) {
        Str id = json_string(check->arena, at.value);
        if (!allows(check, "resources", id) &&
            !(check->subject->command.len && allows_path(check, claim_path(check, id))))
            contradicts(check, "resource", "the certificate does not cover %.*s", STR_ARG(id));
    }
}

/* Hosts and mail addresses ignore case; the name of a bucket or a folder may not. */
static Str place_of(Arena *arena, Str destination)
{
    Str place = destination_host(destination);
    if (str_has_char(place, '/') || !str_has_char(place, '.'))
        return place;
    return arena_lowercase(arena, place);
}

/* A URL is judged by its host unless the term is a URL too, so a path cannot imitate a host. */
static bool allows_destination(const ClaimCheck *check, Str destination)
{
    Json patterns = json_get(check->facts->intent.terms, "destinations");
    Str place = place_of(check->arena, destination);
    for (JsonCursor at = json_each(patterns); json_next(&at);) {
        Str pattern = json_string(check->arena, at.value);
        bool is_url = str_contains(pattern, STR("://"));
        if (fits_one_place(place_of(check->arena, pattern), place) &&
            (!is_url || fits_inside(pattern, destination)))
            return true;
    }
    return !json_exists(patterns);
}

/* Commas part a list of addresses, but may stand inside a URL. */
static void check_certified_destinations(const ClaimCheck *check, Str list)
{
    char separator = str_contains(list, STR("://")) ? '\n' : ',';
    for (Str each; str_next(&list, separator, &each);)
        if (!allows_destination(check, str_trim(each))) {
            contradicts(check, "destination", "the certificate does not cover %.*s", STR_ARG(each));
            return;
        }
}

static void check_certified_reach(const ClaimCheck *check)
{
    int64_t most = json_int(json_get(check->facts->intent.terms, "max_records"), INT64_MAX);
    int64_t claimed = json_int(json_get(check->expected, "maxRecords"), -1);
    if (claimed > most || check->effect.count > most)
        contradicts(check, "bounds", "the certificate allows at most %lld records",
                    (long long)most);
    else if (claimed < 0 && most < INT64_MAX)
        falls_short(check, "bounds", "claimed no bound, but the certificate has one");
    StrList reached =
        check->effect.destinations.count ? check->effect.destinations : claimed_destinations(check);
    for (size_t i = 0; i < reached.count; i++)
        check_certified_destinations(check, reached.items[i]);
}

static void check_certificate(const ClaimCheck *check)
{
    const Intent *intent = &check->facts->intent;
    if (!intent_holds(intent, check->facts->now_ms)) {
        falls_short(check, "intent", "%s; run `hooktally intent`",
                    json_exists(intent->terms) ? "the intent certificate has expired"
                                               : "there is no intent certificate");
        return;
    }
    check_classes(check, json_get(intent->terms, "classes"));
    check_certified_resources(check);
    check_certified_reach(check);
    if (!claim_check_evidence(check, "intent_certificate", digest_hex_str(&intent->digest)))
        falls_short(check, "evidence", "no intent_certificate digest");
}

static void check_registry(const ClaimCheck *check)
{
    const CallEffect *effect = &check->effect;
    if (!effect->registered) {
        falls_short(check, "tool", "the tool is not in claims.tools");
        return;
    }
    Json needed = json_get(effect->entry, "scopes"),
         stated = json_at(check->claim, "policyBasis.requiredScopes");
    for (JsonCursor at = json_each(stated); json_exists(needed) && json_next(&at);)
        if (!value_lists(needed, json_string(check->arena, at.value)))
            contradicts(check, "policy-basis", "the tool has no scope %.*s",
                        STR_ARG(json_source(at.value)));
    for (JsonCursor at = json_each(needed); json_next(&at);)
        if (!value_lists(stated, json_string(check->arena, at.value)))
            falls_short(check, "policy-basis", "the scope %.*s is left out",
                        STR_ARG(json_source(at.value)));
    Str tier = json_get_string(check->arena, check->claim, "riskTier");
    Risk claimed = (Risk)choice_position(RISK_TIERS, tier);
    if (claimed < effect->risk)
        falls_short(check, "risk", "claimed %.*s, which is below the registry's tier",
                    STR_ARG(tier));
    else if (claimed > effect->risk && claimed >= RISK_HIGH)
        falls_short(check, "risk", "the agent raised the tier to %.*s", STR_ARG(tier));
}

static void check_policy_basis(const ClaimCheck *check)
{
    Json basis = json_get(check->claim, "policyBasis"), cited = json_get(basis, "policyRuleIds");
    StrList ids = json_count(cited) ? policy_rule_ids(check->arena, check->policy) : (StrList){0};
    for (JsonCursor at = json_each(cited); json_next(&at);)
        if (!str_list_has(&ids, json_string(check->arena, at.value)))
            contradicts(check, "policy-basis", "the policy has no rule %.*s",
                        STR_ARG(json_source(at.value)));
    if (json_is(json_get(basis, "decision"), "deny"))
        contradicts(check, "policy-basis", "by its own claim the call is forbidden");
    if (json_is(json_get(basis, "decision"), "review"))
        falls_short(check, "policy-basis", "by its own claim the call needs review");
    if (!claim_check_evidence(check, "policy_snapshot", policy_digest(check->policy)))
        falls_short(check, "evidence", "no policy_snapshot digest");
}

static bool names(const ClaimCheck *check, Json route, const char *key, Str name)
{
    return name.len &&
           patterns_test(check->policy->patterns, json_get_string(check->arena, route, key),
                         REGEX_WHOLE, name) == REGEX_MATCH;
}

static void check_route(const ClaimCheck *check)
{
    const Subject *subject = check->subject;
    Json routes = policy_setting(check->policy, "claims.routes");
    for (JsonCursor at = json_each(routes); json_next(&at);)
        if (names(check, at.value, "tool", subject->call->tool) &&
            (names(check, at.value, "agent", subject->agent) ||
             names(check, at.value, "agent", subject->agent_type)))
            return;
    if (json_exists(routes))
        (str_is(subject->agent, "unknown") ? falls_short : contradicts)(
            check, "tool", "no route leads from the agent %.*s to this tool",
            STR_ARG(subject->agent));
}

static void check_context(const ClaimCheck *check)
{
    const ClaimFacts *facts = check->facts;
    Json stated = json_get(check->claim, "untrustedContextDependencies");
    if (!facts->session_known)
        falls_short(check, "dependencies", "what this session has read is not known");
    for (size_t i = 0; i < facts->untrusted.count; i++) {
        const ContextSource *source = &facts->untrusted.items[i];
        if (!value_lists(stated, source->tool) && !value_lists(stated, source->call))
            contradicts(check, "dependencies",
                        "the session read untrusted content through %.*s (call %.*s)",
                        STR_ARG(source->tool), STR_ARG(source->call));
    }
}

void claim_check_facts(const ClaimCheck *check)
{
    check_certificate(check);
    check_registry(check);
    check_policy_basis(check);
    check_route(check);
    check_context(check);
}
