/* Holding a call's arguments to the provenance budget. */
#ifndef POLICY_PROVENANCE_H
#define POLICY_PROVENANCE_H

#include "policy/decide.h"

void provenance_judge(const Policy *policy, const Subject *subject, const struct ArgumentTags *tags,
                      Verdict *verdict);

#endif
