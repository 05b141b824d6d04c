/* Checking a call's claim against the facts. */
#ifndef POLICY_CLAIMS_H
#define POLICY_CLAIMS_H

#include "policy/decide.h"

void claims_judge(const Policy *policy, const Subject *subject, const struct ClaimFacts *facts,
                  Verdict *verdict);

#endif
