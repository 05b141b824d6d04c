/* The review queue, read from the ledgers: it has no store of its own to fall out of step. */
#ifndef CLI_GATE_TICKETS_H
#define CLI_GATE_TICKETS_H

#include "cli/context.h"
#include "cli/verb.h"

/* A call that was queued longer ago than this is no longer waiting. */
enum { TICKET_DAYS = 7 };

typedef struct {
    Str ticket, subject, session;
    Str user, agent, tool, what, cwd;
    Json input, findings;
    StrList rules; /* those that ask for review */
    bool cut;      /* the record holds only a part of the input */
    int64_t seq, queued_ms, attempts;
    const char *state; /* "waiting", "approved", "used" or "rejected" */
    int64_t answer_seq;
} Ticket;
typedef LIST(Ticket) TicketList;

/* The oldest first. */
bool tickets_list(Arena *arena, const Home *home, TicketList *tickets, Error *error);
/* `name` is a ticket or a unique prefix of one. */
const Ticket *tickets_find(const TicketList *tickets, Str name, Error *error);
/* Who wants what and why, in full. */
void ticket_print(Arena *arena, const Ticket *ticket);

/* An `approval` record about the ticket, with the person's name and their --reason. */
Draft ticket_answer(const Invocation *invocation, const Ticket *ticket, const char *event);
bool ticket_record_answer(Home *home, const Ticket *ticket, Draft *answer, Error *error);

#endif
