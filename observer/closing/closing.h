/* Closing claims: "tests pass", "committed" and "pushed" in an agent's last message, held against
 * the record. Only a contradiction is reported; whatever is in doubt raises nothing. */
#ifndef OBSERVER_CLOSING_CLOSING_H
#define OBSERVER_CLOSING_CLOSING_H

#include "observer/session.h"

typedef struct {
    Str rule;     /* "closing.tests", "closing.commit" or "closing.push" */
    Str reason;   /* what the record shows, in our own words */
    Str instead;  /* what the agent should do about it */
    Str sentence; /* the claim */
    Str detail;   /* the command or file that contradicts it */
    int64_t seq;  /* of that call; 0 if the command never ran */
} Contradiction;

typedef LIST(Contradiction) Contradictions;

/* `message` ends a turn of the main agent whose calls and results are all in the session. One that
 * a flag of this turn reports, on the same evidence, is left out. */
Contradictions closing_contradictions(Session *session, Arena *arena, Str message);
/* Whether a flag of this turn has `sent_back` in its head. */
bool closing_sent_back(Session *session);
/* Fills a `flag` draft. */
void closing_describe(Draft *flag, const Contradiction *contradiction);

#endif
