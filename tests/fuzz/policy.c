/* Any bytes as a policy file in every layer, then a call judged under it. */
#include <stdlib.h>

#include "policy/load/examples.h"
#include "policy/rules/rules.h"
#include "tests/support/policy_in_memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    Arena arena = {0};
    Str text = {(const char *)bytes, count}, folder = STR("/home/dev/p");
    Policy *policy = policy_of_packs(&arena);
    if (policy_add_text(policy, count % 2 ? LAYER_MANAGED : LAYER_USER, text) &&
        policy_add_text(policy, LAYER_PROJECT, text)) {
        Json parsed;
        if (json_exists(policy->settings) &&
            !json_parse(json_source(policy->settings), &parsed, NULL))
            abort();
        World world = world_stored(&arena, folder, folder, (Json){0});
        ToolCall call = {
            .tool = STR("Bash"),
            .input = JSON_LITERAL(
                "{\"command\":\"psql prod; git reset --hard; rm a\",\"a\":{\"b\":[\"y x\"]}}")};
        Subject subject;
        Ruling ruling = {0};
        if (subject_analyse(&world, &call, &subject, NULL))
            rules_judge(policy, &subject, 0, &ruling, NULL);
        policy_warnings(&arena, policy, 0);
    }
    arena_free(&arena);
    return 0;
}
