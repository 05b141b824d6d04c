/* Checking a policy that has loaded: its rules' examples, and its likely mistakes. */
#ifndef POLICY_LOAD_EXAMPLES_H
#define POLICY_LOAD_EXAMPLES_H

#include "policy/load/layers.h"
#include "policy/subject.h"

typedef struct {
    const PolicyFile *source;
    const RuleEntry *entry;
    Json example; /* an item of the rule's `examples.match` or `examples.pass` */
    Str cwd;      /* where it runs, unless the rule is a pack's */
} RuleExample;

/* Decides the example, leaving exceptions out of account. *subject is the call as the rule saw it.
 */
bool example_fires(Arena *arena, const Policy *policy, const RuleExample *tried, Subject *subject,
                   bool *fires, Error *error);

/* One line each: ignored keys, rules that may never fire, exceptions that cannot apply, packs that
 * do not exist. */
StrList policy_warnings(Arena *arena, const Policy *policy, int64_t now_ms);

#endif
