/* Telling the reviewer's own sessions from the rest.
 *
 * A reviewer that is itself an agent fires our hooks, and reviewing its session would never end.
 * So it runs with a ticket, in its environment and as the name of its folder. A ticket holds its
 * time of issue and a digest under the home's key: it cannot be made up, and it soon expires. Only
 * the choice of what to review reads it. To the gate it means nothing. */
#ifndef JUDGE_OWN_SESSION_H
#define JUDGE_OWN_SESSION_H

#include "audit/verify/source.h"
#include "ledger/home.h"

#define TICKET_VARIABLE "HOOKTALLY_REVIEW_TICKET"

/* The home's key must be loaded. Any thread may call this. */
Str review_ticket_issue(Arena *arena, const Home *home, int64_t valid_ms);
/* Whether the session's first record shows a ticket of this home that was valid then. */
bool is_reviewers_own(Arena *arena, Home *home, const StoredSession *session);

#endif
