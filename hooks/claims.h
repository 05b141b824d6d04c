/* Claims in the hooks. */
#ifndef HOOKS_CLAIMS_H
#define HOOKS_CLAIMS_H

#include "hooks/gate.h"

/* Before the decision: fills gate->facts.claims. */
void claims_gather(Gate *gate);
/* After it, with run->reply made: takes the claim out of the input, and explains a refusal. */
void claims_reply(Gate *gate);
/* Adds the claim to the call's record. */
void claims_record(const Gate *gate, Draft *call);
/* At the start of a session or a sub-agent: gives the model the format through run->reply. The
 * session is open. */
void claims_brief(HookRun *run);

#endif
