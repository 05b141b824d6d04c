/* Telling the reviewer's own sessions from the rest, since reviewing those would never end. Its
 * ticket is in its environment, and is the name of its folder. */
#ifndef JUDGE_OWN_SESSION_H
#define JUDGE_OWN_SESSION_H

#include "audit/verify/source.h"
#include "ledger/review_ticket.h"

/* Whether the session's first record shows a ticket of this home that was valid then. */
bool is_reviewers_own(Arena *arena, Home *home, const StoredSession *session);

#endif
