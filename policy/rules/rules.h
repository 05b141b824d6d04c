/* Judging a call by the rules. */
#ifndef POLICY_RULES_RULES_H
#define POLICY_RULES_RULES_H

#include "policy/load/policy.h"
#include "policy/subject.h"

/* Adds to `ruling` what the rules find, with exceptions applied: packs, policy files,
 * self-protection, shell text that could not be parsed, and the review that a file which never
 * loaded asks for. Writes nothing, and allocates in the World's arena. Fails if a pattern ran into
 * a limit, since that is no "does not match". */
bool rules_judge(const Policy *policy, const Subject *subject, int64_t now_ms, Ruling *ruling,
                 Error *error);

/* Adds a finding that some other check made about the whole call, unless an exception covers it.
 * Its `layer` decides who may except it, and a managed one holds in observe mode too. */
void rules_add_finding(const Policy *policy, const Subject *subject, int64_t now_ms,
                       Finding finding, Ruling *ruling);

#endif
