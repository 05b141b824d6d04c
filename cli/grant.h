/* Grants that an agent may have given to itself.
 *
 * The gate denies `hooktally approve` to an agent, but cannot see it inside a Makefile or a script.
 * So a grant looks in the ledgers for a command of an agent's that has not finished. */
#ifndef CLI_GRANT_H
#define CLI_GRANT_H

#include "ledger/draft.h"

/* If there is such a call, flags it in its own session, and puts `during_call` in the head of
 * `grant`. Call it before `grant` is recorded, with no session open. */
void grant_check(Home *home, Draft *grant);

#endif
