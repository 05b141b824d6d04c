/* hooktally queue: the calls that wait for a person. */
#include <stdio.h>

#include "cli/gate/answers.h"
#include "cli/terminal/terminal.h"

static void print_json(Arena *arena, const Ticket *ticket)
{
    Buf line = buf_new(arena);
    ticket_put(&line, ticket);
    print_json_line(buf_str(&line));
}

static int run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    TicketList tickets;
    Error error;
    if (!tickets_in_scope(invocation, context_open(arena, STR("")).home, &tickets, &error))
        return trouble(&error);
    bool as_json = option_given(invocation, "json");
    bool waiting = false;
    for (size_t i = 0; i < tickets.count; i++) {
        const Ticket *ticket = &tickets.items[i];
        if (ticket->state == QUEUE_WAITING)
            waiting = true;
        else if (!option_given(invocation, "all"))
            continue;
        (as_json ? print_json : ticket_print)(arena, ticket);
        if (!as_json)
            putchar('\n');
    }
    if (!as_json)
        puts(waiting ? "Answer with `hooktally approve TICKET...` or `hooktally reject TICKET...`."
                     : NO_TICKET_WAITS);
    return EXIT_FINE;
}

const Verb verb_queue = {
    .name = "queue",
    .group = GROUP_GATE,
    .summary = "show the held calls that wait as tickets",
    .description =
        "Shows who wants what and why. A held call becomes a ticket when nobody is at the session, "
        "or when the policy has `approvals.ask: never`. It waits for seven days.\n\n"
        "A ticket is waiting, approved, expired (approved, but not sent again in time), used, "
        "rejected or closed. It is closed when an exception covers it or the agent has repaired"
        " its claim.\n\nWith --json, it has ticket, state, ts, session, seq, user, agent, cwd, "
        "tool, what, input, cut, rules, findings and attempts.",
    .options = (const Option[]){{"all", NULL, "include the tickets that are settled", 'a'},
                                {"session", "SESSION", "only this session's tickets", 0},
                                OPTION_JSON,
                                {0}},
    .examples = (const Example[]){{"hooktally queue", "what is waiting"},
                                  {"hooktally queue --json | jq -r .ticket", "only the tickets"},
                                  {0}},
    .run = run,
};
