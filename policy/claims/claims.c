#include "policy/claims/claims.h"

#include "base/json/json_member.h"
#include "base/text/text.h"
#include "policy/claims/claim_checks.h"
#include "policy/rules/rules.h"
#include "policy/schema/value.h"

enum { USUAL_REPAIRS = 3, LONGEST_DETAIL = 400 };

Profile claims_profile(const Policy *policy)
{
    int position =
        choice_position(CLAIM_PROFILES, json_raw_string(policy_setting(policy, "claims.profile")));
    return position < 0 ? PROFILE_FULL : (Profile)position;
}

static bool is_required(const Policy *policy, const Subject *subject)
{
    if (!json_exists(policy_setting(policy, "claims.require")))
        return false;
    bool required = policy_names(policy, "claims.require", subject->call->tool);
    ToolCalls parts = tool_parts(subject->world->arena, subject->call);
    for (size_t i = 0; !required && i < parts.count; i++)
        required = policy_names(policy, "claims.require", parts.items[i].tool);
    return required && !claim_is_only_stated(subject);
}

ClaimFacts *claims_begin(const Policy *policy, Subject *subject, int64_t now_ms)
{
    if (!is_required(policy, subject))
        return NULL;
    Arena *arena = subject->world->arena;
    ToolCall *bare = ARENA_NEW(arena, ToolCall);
    *bare = *subject->call;
    ClaimFacts *facts = ARENA_NEW(arena, ClaimFacts);
    *facts = (ClaimFacts){.now_ms = now_ms, .claim = claim_detach(arena, bare)};
    subject->call = bare;
    tool_command(arena, bare, &subject->command, NULL);
    return facts;
}

static void add_finding(const ClaimCheck *check, const char *dimension, Finding finding)
{
    finding.rule = arena_format(check->arena, "claims.%s", dimension);
    finding.layer = policy_setting_layer(check->policy, "claims.require");
    rules_add_finding(check->policy, check->subject, check->facts->now_ms, finding, check->ruling);
}

PRINTF_LIKE(2, 0) static Str detail_of(Arena *arena, const char *format, va_list arguments)
{
    Buf text = buf_new(arena);
    buf_vformat(&text, format, arguments);
    return buf_str(&text);
}

void contradicts(const ClaimCheck *check, const char *dimension, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_finding(
        check, dimension,
        (Finding){.action = DECISION_DENY,
                  .reason = STR("The claim is contradicted by the call or by what is known."),
                  .instead = STR("Do only what the user asked for, and claim exactly that."),
                  .detail = detail_of(check->arena, format, arguments)});
    va_end(arguments);
}

void falls_short(const ClaimCheck *check, const char *dimension, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_finding(
        check, dimension,
        (Finding){.action = DECISION_HOLD,
                  .reason = STR("The claim is incomplete or uncertain, or cannot be confirmed."),
                  .detail = detail_of(check->arena, format, arguments)});
    va_end(arguments);
}

/* The lowest profile asks only that something was said. */
static bool says_anything(Arena *arena, Str text)
{
    Json claim;
    if (!json_parse(text, &claim, NULL))
        return str_trim(text).len > 0;
    Json summary = json_get(claim, "intentSummary");
    return json_exists(summary) ? str_trim(json_string(arena, summary)).len > 0
                                : json_count(claim) > 0 || json_raw_string(claim).len > 0;
}

static void check_budget(const ClaimCheck *check)
{
    const ClaimFacts *facts = check->facts;
    if (facts->failures >
        json_int(policy_setting(check->policy, "claims.max_repairs"), USUAL_REPAIRS))
        add_finding(check, "budget",
                    (Finding){.action = DECISION_HOLD,
                              .reason = STR("Too many claims for this tool have failed in a row."),
                              .instead = STR("Stop trying, and ask the user."),
                              .detail = arena_format(check->arena, "%lld failed",
                                                     (long long)facts->failures)});
}

void claims_judge(const Policy *policy, const Subject *subject, const ClaimFacts *facts,
                  Ruling *ruling)
{
    Arena *arena = subject->world->arena;
    ClaimCheck check = {
        .arena = arena, .policy = policy, .subject = subject, .facts = facts, .ruling = ruling};
    Profile profile = claims_profile(policy);
    check_budget(&check);
    if (!facts->claim.way ||
        (profile == PROFILE_JUSTIFICATION && !says_anything(arena, facts->claim.text))) {
        add_finding(&check, "missing",
                    (Finding){.action = DECISION_HOLD,
                              .reason = STR("This tool needs a claim."),
                              .instead = STR("Send the call again with one.")});
        return;
    }
    Str faults = profile >= PROFILE_SCHEMA ? claim_form_faults(arena, facts->claim.text) : STR("");
    if (faults.len)
        add_finding(&check, "form",
                    (Finding){.action = DECISION_HOLD,
                              .reason = arena_format(arena, "The claim's form is wrong: %.*s.",
                                                     STR_ARG(faults)),
                              .instead = STR("Send the call again with that put right.")});
    if (faults.len || profile < PROFILE_PAYLOAD ||
        !json_parse(facts->claim.text, &check.claim, NULL))
        return;
    check.expected = json_get(check.claim, "expectedEffect");
    check.effect = claim_effect(policy, subject);
    claim_check_payload(&check);
    if (profile == PROFILE_FULL)
        claim_check_facts(&check);
}

Str claims_evidence(Arena *arena, const Policy *policy, const Intent *intent)
{
    if (claims_profile(policy) < PROFILE_FULL)
        return STR("");
    Buf out = buf_new(arena);
    buf_add(&out, STR("The current evidenceRefs are ["));
    if (json_exists(intent->terms))
        buf_format(&out, "{\"type\":\"intent_certificate\",\"digest\":\"sha256:%s\"},",
                   intent->digest.text);
    buf_format(&out, "{\"type\":\"policy_snapshot\",\"digest\":\"sha256:%.*s\"}].",
               STR_ARG(policy_digest(policy)));
    return buf_str(&out);
}

/* A tool's entry in the registry is its public description, without which no claim could be right.
 */
static void describe_tool(Buf *out, const Policy *policy, Str tool)
{
    static const struct {
        const char *key, *words;
    } facts[] = {{"resource_type", "This tool's resourceType is"},
                 {"scopes", "Its requiredScopes are"},
                 {"operation", "Its operation is"},
                 {"risk", "Its riskTier is"}};
    Json entry = json_get_str(policy_setting(policy, "claims.tools"), tool);
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        Json value = json_get(entry, facts[i].key);
        if (json_exists(value))
            buf_format(out, " %s %.*s.", facts[i].words, STR_ARG(json_source(value)));
    }
}

static void add_facts(Buf *out, const Policy *policy, const Intent *intent, Str tool)
{
    buf_add(out, STR("Risk is low to read, medium to create or update, and high to delete, export "
                     "or administer. "));
    Str evidence = claims_evidence(out->arena, policy, intent);
    buf_add(out, evidence.len ? evidence : STR("evidenceRefs may be []."));
    describe_tool(out, policy, tool);
}

Json claims_tool_schema(Arena *arena, const Policy *policy, const Intent *intent, Str tool)
{
    Buf words = buf_new(arena), description = buf_new(arena), whole = buf_new(arena);
    buf_format(&words,
               "Says what this call does. A claim that does not match the call is denied. "
               "selectedTool is \"%.*s\". ",
               STR_ARG(tool));
    add_facts(&words, policy, intent, tool);
    json_quote(&description, buf_str(&words));
    claim_write_schema(&whole);
    Json schema = json_with(arena, json_written(&whole), "$schema", (Json){0});
    return json_with(arena, schema, "description", json_written(&description));
}

Str claims_instructions(Arena *arena, const Policy *policy, const Intent *intent, Str tool)
{
    Buf out = buf_new(arena);
    Str tools = text_line(
        arena, tool.len ? tool : json_string(arena, policy_setting(policy, "claims.require")),
        LONGEST_DETAIL);
    buf_format(&out,
               "hooktally: each call of %s%.*s needs a claim that says what it does. Give it as "
               "`_claim` in an MCP tool's input, "
               "as a first line `# claim: JSON` of a shell command, or for any tool by running "
               "`hooktally claim 'JSON'` on its own just before. "
               "A claim is used once, and one that does not match the call is denied. Every field "
               "is required; pick one of a|b, and lists may be empty:\n%s\n",
               tool.len ? "" : "a tool that matches ", STR_ARG(tools), claim_template(arena).ptr);
    add_facts(&out, policy, intent, tool);
    return buf_str(&out);
}
