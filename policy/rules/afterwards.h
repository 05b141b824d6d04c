/* Rules that code raises only once a call has run, such as credentials.shown. */
#ifndef POLICY_RULES_AFTERWARDS_H
#define POLICY_RULES_AFTERWARDS_H

#include "policy/load/policy.h"
#include "policy/subject.h"

/* Their ids, so that an exception which names one is not taken for a mistake. */
#define AFTERWARDS_RULES "credentials.shown credentials.tracked work.discarded"

/* Whether the policy wants this flag for `call`: the pack that the id starts with is on, and no
 * exception covers one of the call's commands or paths. `path`, if not empty, is the one path that
 * the flag is about. */
bool afterwards_applies(const Policy *policy, World *world, const ToolCall *call, const char *rule,
                        Str path, int64_t now_ms);

#endif
