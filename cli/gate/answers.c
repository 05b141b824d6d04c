#include "cli/gate/answers.h"

#include <stdio.h>

#include "base/text/text.h"
#include "cli/terminal/words.h"
#include "cli/views/concerns.h"
#include "ledger/excerpt.h"
#include "observer/session.h"

enum { TICKET_MOST_RULES = 24 }; /* that fit in a head */

static bool choose_named(Arena *arena, const StrList *names, const TicketList *all,
                         TicketList *chosen, Error *error)
{
    Map seen = map_new(arena);
    for (size_t i = 0; i < names->count; i++) {
        const Ticket *ticket = tickets_find(all, names->items[i], error);
        if (!ticket)
            return false;
        if (!map_put(&seen, ticket->subject)->number++)
            *LIST_PUSH(arena, chosen) = *ticket;
    }
    return true;
}

bool tickets_in_scope(const Invocation *invocation, const Home *home, TicketList *tickets,
                      Error *error)
{
    if (!option_given(invocation, "session"))
        return tickets_list(invocation->arena, home, tickets, error);
    StoredSession session;
    *tickets = (TicketList){0};
    if (!select_one(invocation, option_value(invocation, "session"), &session, error))
        return false;
    if (!str_eq(session.archive->path, home->path))
        return fail(error, "--session takes a session of this home, not a copy");
    return tickets_read(invocation->arena, &session, tickets, error);
}

bool tickets_choose(const Invocation *invocation, const Home *home, TicketList *chosen,
                    Error *error)
{
    Arena *arena = invocation->arena;
    bool takes_all = option_given(invocation, "all") || option_given(invocation, "session");
    TicketList all;
    *chosen = (TicketList){0};
    if (invocation->operands.count ? option_given(invocation, "all") : !takes_all)
        return fail(error, "name the tickets or give --all; `hooktally queue` lists them");
    if (!tickets_in_scope(invocation, home, &all, error))
        return false;
    if (invocation->operands.count)
        return choose_named(arena, &invocation->operands, &all, chosen, error);
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].state == QUEUE_WAITING)
            *LIST_PUSH(arena, chosen) = all.items[i];
    return true;
}

static void print_lines(Arena *arena, Str text)
{
    for (Str rest = text_visible(arena, text), line; str_next(&rest, '\n', &line);)
        printf("    %s\n", styled(arena, STYLE_BOLD, line));
}

static void print_reason(Arena *arena, const Ticket *ticket)
{
    Str rule = json_raw_string(json_at(ticket->call.rules, "0"));
    Str reason = json_get_string(arena, finding_of_rule(ticket->findings, rule), "reason");
    printf("  %s  %s\n", styled(arena, STYLE_HELD, text_line(arena, rule, SIZE_MAX)),
           text_line(arena, reason, SIZE_MAX).ptr);
}

/* An approval covers these too, and one of them can switch the host's sandbox off. */
static void print_shell_settings(Arena *arena, Json input)
{
    for (JsonCursor at = json_each(input); json_next(&at);)
        if (!json_is(at.key, "command") && !json_is(at.key, "description"))
            printf("    %s: %s\n", text_line(arena, json_string(arena, at.key), SIZE_MAX).ptr,
                   text_line(arena, json_source(at.value), SIZE_MAX).ptr);
}

void ticket_print(Arena *arena, const Ticket *ticket)
{
    Buf who = buf_new(arena);
    buf_format(&who, "%s, %.*s's session %.*s", words_age(arena, ticket->queued_ms).ptr,
               STR_ARG(ticket->user), STR_ARG(select_short_id(ticket->call.session)));
    if (!str_is(ticket->call.agent, "main"))
        buf_format(&who, ", agent %.*s", STR_ARG(ticket->call.agent));
    buf_format(&who, ", in %s", words_path(arena, ticket->cwd, STR("")).ptr);
    if (ticket->attempts > 1)
        buf_format(&who, ", sent %lld times", (long long)ticket->attempts);
    printf("%s  %s  %s  %s\n",
           styled(arena, STYLE_NAME, text_line(arena, ticket->ticket, SIZE_MAX)),
           ticket_state_name(ticket->state), text_line(arena, ticket->call.tool, SIZE_MAX).ptr,
           styled(arena, STYLE_DIM, text_line(arena, buf_str(&who), SIZE_MAX)));
    /* Whoever approves must see all of it. */
    Json command = json_get(ticket->input, "command");
    print_lines(arena, str_is(ticket->call.tool, "Bash") ? json_string(arena, command)
                                                         : excerpt_value(arena, ticket->input));
    if (str_is(ticket->call.tool, "Bash"))
        print_shell_settings(arena, ticket->input);
    if (ticket->cut)
        printf("  %s\n",
               styled(arena, STYLE_HELD,
                      STR("This call was too long to record whole: its end is not shown.")));
    print_reason(arena, ticket);
}

Draft ticket_answer(const Invocation *invocation, const Ticket *ticket, const char *event)
{
    Draft answer = context_draft(invocation->arena, KIND_APPROVAL, event);
    answer.agent = ticket->call.agent;
    answer.tool = ticket->call.tool;
    json_put_int(&answer.head, "of", ticket->call.seq);
    StrList rules = ticket->rules;
    if (rules.count > TICKET_MOST_RULES)
        rules.count = TICKET_MOST_RULES;
    json_put_list(&answer.head, "rules", &rules);
    json_put_str(&answer.body, "ticket", ticket->ticket);
    json_put_str(&answer.body, "subject", ticket->subject);
    json_put_some(&answer.body, "reason", option_value(invocation, "reason"));
    return answer;
}

bool ticket_record_answer(Home *home, const Ticket *ticket, Draft *answer, Error *error)
{
    Session *session = session_open(home, ticket->call.session, OPEN_PATIENTLY, error);
    if (!session)
        return false;
    session_append(session, answer);
    bool recorded =
        session_commit(session, session_has_ended(session) ? SEAL_CLOSED : SEAL_NOW, error);
    session_close(session);
    return recorded;
}
