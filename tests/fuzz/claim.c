/* Any bytes as a claim, as a tool's input and as a command, under the profile that checks most. */
#include "policy/claims/claims.h"
#include "tests/support/policy_in_memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

static void judge(Arena *arena, const Policy *policy, Str tool, Json input, Str text)
{
    World world = world_stored(arena, STR("/home/dev/p"), STR(""), (Json){0});
    ToolCall call = {.tool = tool, .input = input};
    Subject subject;
    ClaimFacts *facts =
        subject_analyse(&world, &call, &subject, NULL) ? claims_begin(policy, &subject, 0) : NULL;
    if (!facts)
        return;
    claim_stated(&subject);
    if (!facts->claim.way)
        facts->claim = (CarriedClaim){"command", text};
    facts->intent = (Intent){.terms = policy_setting(policy, "claims.intent"), .until_ms = 1};
    claims_judge(policy, &subject, facts, &(Ruling){0});
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    Arena arena = {0};
    Str text = {(const char *)bytes, count};
    Policy *policy = policy_of_packs(&arena);
    policy_add_text(
        policy, LAYER_USER,
        STR("claims: {require: '.*', tools: {mcp__records__get: {operation: read, scopes: a}},\n"
            "  intent: {classes: read, resources: ['r*1*', /a], max_records: 5, destinations: "
            "['*.example', 'https://a/*']}}"));
    Json input;
    if (!json_parse_unambiguous(text, &input, NULL) || json_kind(input) != JSON_OBJECT)
        input = JSON_LITERAL("{}");
    judge(&arena, policy, STR("mcp__records__get"), input, text);
    Buf command = buf_new(&arena);
    json_open_object(&command, NULL);
    json_put_str(&command, "command", text);
    json_close_object(&command);
    judge(&arena, policy, STR("Bash"), json_written(&command), text);
    arena_free(&arena);
    return 0;
}
