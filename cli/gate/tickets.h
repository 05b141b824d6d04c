/* The queue of held calls, read from the ledgers: it has no store of its own to fall out of step.
 */
#ifndef CLI_GATE_TICKETS_H
#define CLI_GATE_TICKETS_H

#include "audit/verify/source.h"
#include "cli/context.h"
#include "ledger/record.h"
#include "policy/subject.h"

/* A call that was queued longer ago than this is no longer waiting. */
enum { TICKET_DAYS = 7 };

typedef enum {
    QUEUE_WAITING,
    QUEUE_APPROVED, /* itself, or by the approval of all its rules */
    QUEUE_EXPIRED,  /* its approval ended unused */
    QUEUE_USED,     /* the call has run */
    QUEUE_REJECTED,
    QUEUE_CLOSED /* an exception covers the call, or it was sent again with a sound claim */
} QueueState;

typedef struct {
    Record call; /* the latest attempt */
    Str ticket, subject;
    Str user, what, cwd;
    Json input, findings;
    StrList rules; /* those that hold it */
    bool cut;      /* the record holds only a part of the input */
    int64_t queued_ms, attempts;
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
const char *ticket_state_name(QueueState state);
/* The command that approves it, safe for a terminal. */
Str ticket_command(Arena *arena, const Ticket *ticket);
/* Adds one object, as `queue --json` prints it. */
void ticket_put(Buf *out, const Ticket *ticket);

/* Decides the recorded call again, now, under `policy`. Claims are not checked. `subject` may be
 * NULL; false if it cannot be filled in. */
bool ticket_judge(Arena *arena, const Policy *policy, const Ticket *ticket, Subject *subject,
                  Ruling *ruling);
/* Whether exceptions set aside every rule that held it, and nothing else stops it. */
bool ticket_is_excepted(const Policy *policy, const Ticket *ticket);

#endif
