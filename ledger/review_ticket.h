/* The ticket that a reviewer runs with, when it is itself an agent and so fires our hooks.
 *
 * It holds its time of issue and a digest under the home's key: it cannot be made up, and it soon
 * expires. Such a session is not reviewed in turn, and needs no transcript. To the gate a ticket
 * means nothing. */
#ifndef LEDGER_REVIEW_TICKET_H
#define LEDGER_REVIEW_TICKET_H

#include "ledger/home.h"

#define TICKET_VARIABLE "HOOKTALLY_REVIEW_TICKET"

/* The home's key must be loaded. Any thread may call this. */
Str review_ticket_issue(Arena *arena, const Home *home, int64_t valid_ms);
/* Whether `text` starts with a ticket of this home that is valid at that time. */
bool review_ticket_holds(Arena *arena, Home *home, Str text, int64_t time_ms);

#endif
