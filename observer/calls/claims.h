/* What the ledger knows about claims. It rests on three members of a `call` record's head:
 * `claim`, how the call's claim arrived or "none"; `claim_failed`; and `claim_for`, the tool for
 * which the call stated one, whose text is the body's `stated_claim`. */
#ifndef OBSERVER_CALLS_CLAIMS_H
#define OBSERVER_CALLS_CLAIMS_H

#include "observer/session.h"

/* The claim that the agent stated for its next call of this tool; empty if it has been used. */
Str claims_waiting(Session *session, Arena *arena, Str agent, Str tool);
/* How many of the agent's claims for this tool have failed since one held or the user spoke. */
int64_t claims_failures(Session *session, Arena *arena, Str agent, Str tool);

#endif
