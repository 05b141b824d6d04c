/* The review queue, read from the ledgers: it has no store of its own to fall out of step. */
#ifndef CLI_GATE_TICKETS_H
#define CLI_GATE_TICKETS_H

#include "audit/verify/source.h"
#include "cli/context.h"
#include "cli/verb.h"

/* A call that was queued longer ago than this is no longer waiting. */
enum { TICKET_DAYS = 7 };

typedef enum {
    QUEUE_WAITING,
    QUEUE_APPROVED, /* itself, or by the approval of all its rules */
    QUEUE_EXPIRED,  /* its approval ended unused */
    QUEUE_USED,     /* the call has run */
    QUEUE_REJECTED
} QueueState;

typedef struct {
    Str ticket, subject, session;
    Str user, agent, tool, what, cwd;
    Json input, findings;
    StrList rules; /* those that ask for review */
    bool cut;      /* the record holds only a part of the input */
    int64_t seq, queued_ms, attempts;
    QueueState state;
    int64_t expires_ms; /* of its own approval; 0 if it has none */
} Ticket;
typedef LIST(Ticket) TicketList;

/* Adds one session's. */
bool tickets_read(Arena *arena, const StoredSession *session, TicketList *tickets, Error *error);
/* Every session's, the oldest first. */
bool tickets_list(Arena *arena, const Home *home, TicketList *tickets, Error *error);
/* `name` is a ticket or a unique prefix of one. */
const Ticket *tickets_find(const TicketList *tickets, Str name, Error *error);
const char *ticket_state_name(const Ticket *ticket);
/* Who wants what and why, in full. */
void ticket_print(Arena *arena, const Ticket *ticket);

/* An `approval` record about the ticket, with the person's name and their --reason. */
Draft ticket_answer(const Invocation *invocation, const Ticket *ticket, const char *event);
bool ticket_record_answer(Home *home, const Ticket *ticket, Draft *answer, Error *error);

#endif
