/* A Policy made from text, with no file and no home, for fuzz targets and property tests. */
#ifndef TESTS_SUPPORT_POLICY_IN_MEMORY_H
#define TESTS_SUPPORT_POLICY_IN_MEMORY_H

#include "policy/load/compile.h"
#include "policy/load/layers.h"
#include "policy/load/packs.h"

static inline Policy *policy_of_packs(Arena *arena)
{
    Policy *policy = ARENA_NEW(arena, Policy);
    *policy = (Policy){.arena = arena,
                       .state = STR("/state"),
                       .digest = sha256_hex(STR("")),
                       .patterns = ARENA_NEW(arena, Patterns)};
    *policy->patterns = patterns_new(arena, false);
    *LIST_PUSH(arena, &policy->sources) = (PolicyFile){.image = packs_image(), .trusted = true};
    return policy;
}

/* A project's text is untrusted. False if it does not load. */
static inline bool policy_add_text(Policy *policy, Layer layer, Str text)
{
    Error error;
    const Image *image = compile_file(policy->arena, STR("policy.yaml"), layer, text, NULL, &error);
    if (!image)
        return false;
    *LIST_PUSH(policy->arena, &policy->sources) = (PolicyFile){.layer = layer,
                                                               .file = STR("/policy.yaml"),
                                                               .text = text,
                                                               .image = image,
                                                               .trusted = layer != LAYER_PROJECT};
    if (layer == LAYER_MANAGED)
        policy->managed = image_json(image, image->settings);
    policy->settings = settings_merge(policy);
    return true;
}

#endif
