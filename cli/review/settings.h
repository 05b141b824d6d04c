/* The reviewer's settings: the defaults, then the policy, then the command line. */
#ifndef CLI_REVIEW_SETTINGS_H
#define CLI_REVIEW_SETTINGS_H

#include "cli/verb.h"
#include "cli/views/summary.h"
#include "judge/review.h"
#include "policy/load/policy.h"

/* Outside the verb, pass an Invocation that holds only an arena. */
bool review_settings_read(const Invocation *invocation, const Policy *policy,
                          ReviewSettings *settings, Error *error);

/* The session's `about` is then its Summary. */
void review_add_summary(Review *review, const Summary *summary);
/* Denied, held and flagged records. */
int64_t review_flags_of(const Summary *summary);

#endif
