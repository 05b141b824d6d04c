/* hooktally queue: the calls that wait for a person. */
#include <stdio.h>

#include "base/system/clock.h"
#include "cli/gate/tickets.h"
#include "cli/views/view.h"

static void print_json(Arena *arena, const Ticket *ticket)
{
    Buf line = buf_new(arena);
    json_open_object(&line, NULL);
    json_put_str(&line, "ticket", ticket->ticket);
    json_put_text(&line, "state", ticket_state_name(ticket));
    json_put_text(&line, "ts", timestamp_format(ticket->queued_ms).text);
    json_put_str(&line, "session", ticket->session);
    json_put_int(&line, "seq", ticket->seq);
    json_put_str(&line, "user", ticket->user);
    json_put_str(&line, "agent", ticket->agent);
    json_put_str(&line, "cwd", ticket->cwd);
    json_put_str(&line, "tool", ticket->tool);
    json_put_str(&line, "what", ticket->what);
    json_put_value(&line, "input", ticket->input);
    json_put_bool(&line, "cut", ticket->cut);
    json_put_list(&line, "rules", &ticket->rules);
    json_put_value(&line, "findings", ticket->findings);
    json_put_int(&line, "attempts", ticket->attempts);
    view_print_object(&line);
}

static int run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    TicketList tickets;
    Error error;
    if (!tickets_list(arena, context_open(arena, STR("")).home, &tickets, &error))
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
        puts(waiting ? "Answer with `hooktally approve TICKET` or `hooktally reject TICKET`."
                     : "Nothing is waiting for review.");
    return EXIT_FINE;
}

const Verb verb_queue = {
    .name = "queue",
    .group = GROUP_GATE,
    .summary = "show the calls that wait for a person",
    .description =
        "Shows who wants what and why. A call is queued when it needs review and nobody is "
        "at the session to be asked. It waits for seven days.",
    .options = (const Option[]){{"all", NULL, "include the tickets that were answered", 'a'},
                                OPTION_JSON,
                                {0}},
    .examples = (const Example[]){{"hooktally queue", "what is waiting"},
                                  {"hooktally queue --json | jq -r .ticket", "only the tickets"},
                                  {0}},
    .run = run,
};
