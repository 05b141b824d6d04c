/* Provenance in the hooks. */
#ifndef HOOKS_PROVENANCE_H
#define HOOKS_PROVENANCE_H

#include "hooks/gate.h"

/* Before the decision: fills gate->facts.arguments. */
void provenance_gather(Gate *gate);
/* After it: adds the tags to the call's record. */
void provenance_record(const Gate *gate, Draft *call);
/* Marks the head of a result that came from an untrusted source. The session is open. */
void provenance_mark_result(HookRun *run, Draft *result);

#endif
