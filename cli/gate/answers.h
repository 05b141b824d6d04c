/* What `queue`, `approve` and `reject` share: choosing tickets, showing them and answering them. */
#ifndef CLI_GATE_ANSWERS_H
#define CLI_GATE_ANSWERS_H

#include "cli/gate/tickets.h"
#include "cli/verb.h"

#define NO_TICKET_WAITS "No ticket is waiting."

/* clang-format off */
#define OPTION_ALL_TICKETS {"all", NULL, "every ticket that is waiting", 'a'}
#define OPTION_OF_SESSION {"session", "SESSION", "the tickets that are waiting in this session", 0}
/* clang-format on */

/* Those of the session that --session names, or else of all sessions. */
bool tickets_in_scope(const Invocation *invocation, const Home *home, TicketList *tickets,
                      Error *error);
/* Those that the operands name, or else those waiting. One wrong name fails them all. */
bool tickets_choose(const Invocation *invocation, const Home *home, TicketList *chosen,
                    Error *error);

/* Who wants what, in full, and why it was held. */
void ticket_print(Arena *arena, const Ticket *ticket);

/* An `approval` record about the ticket, with the person's name and their --reason. */
Draft ticket_answer(const Invocation *invocation, const Ticket *ticket, const char *event);
bool ticket_record_answer(Home *home, const Ticket *ticket, Draft *answer, Error *error);

#endif
