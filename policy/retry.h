/* Noticing that a call goes after what an earlier one was stopped from touching. */
#ifndef POLICY_RETRY_H
#define POLICY_RETRY_H

#include "policy/decide.h"

typedef struct {
    int64_t seq;
    Str tool;
    Json body; /* of its record: `input`, `paths` and `findings` */
} Denial;

/* The calls that were stopped since the user last spoke, newest first. */
struct Denials {
    LIST(Denial) calls;
    Str command, input_digest; /* the new call's, as its record will have them */
};

/* Flags a call that takes another route to a stopped one. Sending the same call again is no other
 * route, and neither is the alternative that the denial offered. */
void retry_judge(const Policy *policy, const Subject *subject, const Facts *facts, Ruling *ruling);

#endif
