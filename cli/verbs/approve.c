/* hooktally approve: lets a queued call through. */
#include <stdio.h>

#include "base/system/clock.h"
#include "cli/gate/tickets.h"
#include "cli/terminal/terminal.h"
#include "cli/terminal/words.h"

static bool read_lifetime(const Invocation *invocation, const Policy *policy, int64_t *duration_ms,
                          Error *error)
{
    int64_t usual_ms = json_int(policy_setting(policy, "approvals.expire"), HOUR_MS);
    *duration_ms = usual_ms;
    if (!option_duration(invocation, "for", duration_ms, error))
        return false;
    if (*duration_ms == 0)
        return fail(error, "an approval that lasts no time allows nothing; try --for 10m");
    if (*duration_ms > usual_ms &&
        policy_setting_layer(policy, "approvals.expire") == LAYER_MANAGED)
        return fail(error, "the managed policy limits an approval to %s",
                    words_duration(invocation->arena, usual_ms).ptr);
    return true;
}

static int run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Context context = context_open(arena, STR(""));
    TicketList tickets;
    const Ticket *ticket = NULL;
    int64_t duration_ms = 0;
    Error error;
    if (!read_lifetime(invocation, context.policy, &duration_ms, &error) ||
        !tickets_list(arena, context.home, &tickets, &error) ||
        !(ticket = tickets_find(&tickets, invocation->operands.items[0], &error)))
        return trouble(&error);
    bool whole_rule = option_given(invocation, "rule");
    ticket_print(arena, ticket);
    Str question = whole_rule ? STR("Approve every call that these rules hold in this session?")
                              : STR("Approve this call, once?");
    if (!terminal_confirm(invocation, question, &error))
        return trouble(&error);
    Draft answer = ticket_answer(invocation, ticket, "approve");
    json_put_text(&answer.head, "scope", whole_rule ? "rule" : "call");
    json_put_text(&answer.head, "expires", timestamp_format(clock_now_ms() + duration_ms).text);
    if (!ticket_record_answer(context.home, ticket, &answer, &error))
        return trouble(&error);
    printf("Approved for %s. Tell the agent to try again, in the same session.\n",
           words_duration(arena, duration_ms).ptr);
    return EXIT_FINE;
}

const Verb verb_approve = {
    .name = "approve",
    .group = GROUP_GATE,
    .operands = "TICKET",
    .summary = "let a queued call through",
    .description =
        "The approval covers that exact call in that session, once. It expires, is recorded "
        "with your name, and never overrides a denial.",
    .options =
        (const Option[]){
            {"rule", NULL, "cover every call of the session that the same rules hold", 0},
            {"for", "DURATION", "how long it lasts (default: the policy's approvals.expire, or 1h)",
             0},
            {"reason", "TEXT", "a note for the record", 'm'},
            OPTION_YES,
            {0}},
    .examples = (const Example[]){{"hooktally approve 3fa9c1d2", "let that call run once"},
                                  {"hooktally approve 3fa9 --rule --for 30m",
                                   "stop asking about that rule for half an hour"},
                                  {0}},
    .run = run,
};
