/* hooktally approve: lets held calls through. */
#include <stdio.h>

#include "base/system/clock.h"
#include "base/text/text.h"
#include "cli/gate/always.h"
#include "cli/gate/answers.h"
#include "cli/grant.h"
#include "cli/terminal/terminal.h"
#include "cli/terminal/words.h"
#include "cli/views/select.h"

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

static Str question(const Invocation *invocation, const TicketList *tickets)
{
    Arena *arena = invocation->arena;
    Str calls = tickets->count == 1 ? STR("this call")
                                    : arena_format(arena, "these %zu calls", tickets->count);
    if (!option_given(invocation, "rule"))
        return arena_format(arena, "Approve %s, %s?", calls.ptr,
                            option_given(invocation, "always") ? "from now on" : "once");
    StrList rules = {0};
    for (const Ticket *ticket = tickets->items; ticket < LIST_END(*tickets); ticket++)
        for (size_t i = 0; i < ticket->rules.count; i++)
            if (!str_list_has(&rules, ticket->rules.items[i]))
                str_list_add(arena, &rules, ticket->rules.items[i]);
    return arena_format(arena, "Approve %s, and all others in the same session held by %s?",
                        calls.ptr, words_list(arena, &rules).ptr);
}

static bool record_approvals(const Invocation *invocation, Home *home, const TicketList *tickets,
                             const PolicyEdit *edit, int64_t lifetime_ms, Error *error)
{
    for (size_t i = 0; i < tickets->count; i++) {
        Draft answer = ticket_answer(invocation, &tickets->items[i], "approve");
        json_put_text(&answer.head, "scope", option_given(invocation, "rule") ? "rule" : "call");
        json_put_text(&answer.head, "expires", timestamp_format(clock_now_ms() + lifetime_ms).text);
        if (edit->exceptions.count)
            json_put_list(&answer.body, "exceptions", &edit->exceptions);
        grant_check(home, &answer);
        if (!ticket_record_answer(home, &tickets->items[i], &answer, error))
            return false;
    }
    return true;
}

/* One command for each session, where its host has one and the session has ended. */
static void print_resumptions(const Invocation *invocation, const TicketList *tickets)
{
    Arena *arena = invocation->arena;
    Map seen = map_new(arena);
    for (size_t i = 0; i < tickets->count; i++) {
        const Record *call = &tickets->items[i].call;
        Host host = host_from_name(call->host);
        Summary session = {0};
        if (map_put(&seen, call->session)->number++ || !host || !host->resume ||
            !source_find(arena, select_home(invocation), call->session, &session.stored) ||
            !summary_read(arena, &session, NULL) ||
            !(session.numbers.closed || summary_ending(&session) == ENDING_DIED))
            continue;
        Str command =
            arena_format(arena, "cd %s && %s %s", text_shell_quote(arena, session.cwd).ptr,
                         host->resume, text_shell_quote(arena, call->session).ptr);
        printf("To resume it: %s\n", styled(arena, STYLE_NAME, text_visible(arena, command)));
    }
}

static int run(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Context context = context_open(arena, STR(""));
    bool always = option_given(invocation, "always");
    TicketList tickets;
    PolicyEdit edit = {0};
    int64_t lifetime_ms = 0;
    Error error;
    if (always && option_given(invocation, "rule"))
        return trouble_saying("give either --always or --rule");
    if (!read_lifetime(invocation, context.policy, &lifetime_ms, &error) ||
        !tickets_choose(invocation, context.home, &tickets, &error) ||
        (always && !always_plan(invocation, &tickets, &edit, &error)))
        return trouble(&error);
    if (tickets.count == 0) {
        puts(NO_TICKET_WAITS);
        return EXIT_FINE;
    }
    for (size_t i = 0; i < tickets.count; i++) {
        ticket_print(arena, &tickets.items[i]);
        putchar('\n');
    }
    always_print(arena, &edit);
    if (!terminal_confirm(invocation, question(invocation, &tickets), &error) ||
        !record_approvals(invocation, context.home, &tickets, &edit, lifetime_ms, &error) ||
        !always_write(arena, &edit, &error))
        return trouble(&error);
    printf("Approved %s%s. The agent is told at its next prompt in the same session.\n",
           always && !option_given(invocation, "for") ? "from now on" : "for ",
           always && !option_given(invocation, "for") ? ""
                                                      : words_duration(arena, lifetime_ms).ptr);
    print_resumptions(invocation, &tickets);
    return EXIT_FINE;
}

const Verb verb_approve = {
    .name = "approve",
    .group = GROUP_GATE,
    .operands = "[TICKET...]",
    .summary = "let held calls through",
    .description =
        "An approval covers that exact call in that session, once. It expires, is recorded "
        "with your name, and never overrides a denial. The agent is told at its next prompt, or "
        "when its session is resumed.",
    .options =
        (const Option[]){
            OPTION_ALL_TICKETS,
            OPTION_OF_SESSION,
            {"rule", NULL, "cover every call of the session that the same rules hold", 0},
            {"always", NULL, "also add an exception for it to your policy file", 0},
            {"for", "DURATION", "how long it lasts (default: the policy's approvals.expire, or 1h)",
             0},
            {"reason", "TEXT", "a note for the record and for the agent", 'm'},
            OPTION_YES,
            {0}},
    .examples = (const Example[]){{"hooktally approve 3fa9c1d2 77b0", "let these two run once"},
                                  {"hooktally approve 3fa9 --rule --for 30m",
                                   "let that rule's calls through for half an hour"},
                                  {"hooktally approve 3fa9 --always", "never hold it here again"},
                                  {0}},
    .run = run,
};
