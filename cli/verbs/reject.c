/* hooktally reject: turns a queued call down. */
#include <stdio.h>

#include "cli/gate/tickets.h"

static int run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Home *home = context_open(arena, STR("")).home;
    TicketList tickets;
    const Ticket *ticket = NULL;
    Error error;
    if (!tickets_list(arena, home, &tickets, &error) ||
        !(ticket = tickets_find(&tickets, invocation->operands.items[0], &error)))
        return trouble(&error);
    Draft answer = ticket_answer(invocation, ticket, "reject");
    if (!ticket_record_answer(home, ticket, &answer, &error))
        return trouble(&error);
    printf("Rejected%s. If the agent sends the call again, it is told so.\n",
           ticket->state == QUEUE_USED ? ", but the call has already run" : "");
    return EXIT_FINE;
}

const Verb verb_reject = {
    .name = "reject",
    .group = GROUP_GATE,
    .operands = "TICKET",
    .summary = "turn a queued call down",
    .description =
        "Takes the call off the queue, on the record and with your name. It also withdraws "
        "that ticket's approval, one given with --rule included.",
    .options = (const Option[]){{"reason", "TEXT", "a note for the record and for the agent", 'm'},
                                OPTION_YES,
                                {0}},
    .examples =
        (const Example[]){
            {"hooktally reject 3fa9c1d2 --reason 'Open a pull request.'", "say no, and why"}, {0}},
    .run = run,
};
