/* hooktally reject: turns held calls down. */
#include <stdio.h>

#include "base/text/text.h"
#include "cli/gate/answers.h"

static int run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Home *home = context_open(arena, STR("")).home;
    TicketList tickets;
    Error error;
    if (!tickets_choose(invocation, home, &tickets, &error))
        return trouble(&error);
    for (size_t i = 0; i < tickets.count; i++) {
        const Ticket *ticket = &tickets.items[i];
        Draft answer = ticket_answer(invocation, ticket, "reject");
        if (!ticket_record_answer(home, ticket, &answer, &error))
            return trouble(&error);
        printf("Rejected %s%s.\n", text_line(arena, ticket->ticket, SIZE_MAX).ptr,
               ticket->state == QUEUE_USED     ? ", but the call has already run"
               : ticket->state == QUEUE_CLOSED ? ", but the call no longer needs an approval"
                                               : "");
    }
    puts(tickets.count ? "The agent is told at its next prompt." : NO_TICKET_WAITS);
    return EXIT_FINE;
}

const Verb verb_reject = {
    .name = "reject",
    .group = GROUP_GATE,
    .operands = "[TICKET...]",
    .summary = "turn held calls down",
    .description =
        "Takes the call off the queue, on the record and with your name. It also withdraws "
        "that ticket's approval, one given with --rule included.",
    .options = (const Option[]){OPTION_ALL_TICKETS,
                                OPTION_OF_SESSION,
                                {"reason", "TEXT", "a note for the record and for the agent", 'm'},
                                OPTION_YES,
                                {0}},
    .examples =
        (const Example[]){
            {"hooktally reject 3fa9c1d2 --reason 'Open a pull request.'", "say no, and why"}, {0}},
    .run = run,
};
