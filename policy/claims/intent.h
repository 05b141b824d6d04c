/* The intent certificate: what the user allows agents to do, for a time.
 *
 * It is a JSON object with the members of `claims.intent`. One that `hooktally intent` wrote has
 * `until` too, and lies in the home, for one session or for a project. Its paths start at the
 * top of the worktree. Its `*` never covers a step such as ../, a second address or another host.
 */
#ifndef POLICY_CLAIMS_INTENT_H
#define POLICY_CLAIMS_INTENT_H

#include "base/hash.h"
#include "policy/load/policy.h"

typedef struct {
    Json terms;         /* missing if there is no certificate */
    const char *origin; /* "session", "project" or "policy" */
    int64_t until_ms;
    DigestHex digest;
} Intent;

/* The session's, else the project's, else the policy's, which runs from `started_ms`. One that has
 * expired or is damaged is not passed over, since the next may allow more. */
Intent intent_find(Arena *arena, const Policy *policy, Str session, Str project,
                   int64_t started_ms);
bool intent_holds(const Intent *intent, int64_t now_ms);
/* Where the certificate of `session` is kept, or if that is empty the project's. */
Str intent_path(Arena *arena, const Policy *policy, Str session, Str project);

#endif
