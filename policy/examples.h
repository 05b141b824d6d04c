/* A rule's examples, tried through the one deciding function. */
#ifndef POLICY_EXAMPLES_H
#define POLICY_EXAMPLES_H

#include "policy/layers.h"

/* Whether the example, an item of `examples.match` or `examples.pass`, makes the rule fire.
 * Exceptions are left out of account. `cwd` is where it runs unless the rule is a pack's. */
bool example_fires(Arena *arena, const Policy *policy, const PolicyFile *source, Json rule,
                   Json example, Str cwd, bool *fires, Error *error);

/* What loaded but is probably a mistake, one line each: ignored keys, exceptions that have
 * expired or name no rule, packs that do not exist. */
StrList policy_warnings(Arena *arena, const Policy *policy, int64_t now_ms);

#endif
