/* The one function that decides. The gate, `check`, `import`, `replay` and `policy test` all call
 * it. It writes nothing, and the clock, the disk and the ledger reach it only as facts. */
#ifndef POLICY_DECIDE_H
#define POLICY_DECIDE_H

#include "policy/load/policy.h"
#include "policy/subject.h"

/* A NULL member leaves that check out, as `check` does for want of a session. */
typedef struct {
    int64_t now_ms;
    const struct ArgumentTags *arguments;
    const struct ClaimFacts *claims;
    const struct Denials *denials;
} Facts;

/* Fails if a rule could not be evaluated; the call must then not run. */
bool decide(const Policy *policy, const Subject *subject, const Facts *facts, Ruling *ruling,
            Error *error);

#endif
