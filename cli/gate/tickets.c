#include "cli/gate/tickets.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "cli/terminal/terminal.h"
#include "cli/terminal/words.h"
#include "ledger/excerpt.h"
#include "ledger/reader.h"
#include "ledger/source.h"
#include "observer/session.h"

enum { TICKET_MOST_RULES = 24 }; /* that fit in a head */

typedef struct {
    Arena *arena;
    TicketList *tickets;
    Map by_subject; /* to the ticket's index + 1 */
    Str user;
} Scan;

static Json kept(Arena *arena, Json value)
{
    Str copy = arena_copy(arena, json_source(value));
    return (Json){copy.ptr, copy.len};
}

static Ticket *ticket_about(Scan *scan, Json body)
{
    const MapEntry *entry = map_find(&scan->by_subject, json_raw_string(json_get(body, "subject")));
    return entry ? &scan->tickets->items[entry->number - 1] : NULL;
}

static StrList review_rules(Arena *arena, Json findings)
{
    StrList rules = {0};
    for (JsonCursor at = json_each(findings); json_next(&at);)
        if (json_is(json_get(at.value, "action"), "review"))
            str_list_add(arena, &rules, json_get_string(arena, at.value, "rule"));
    return rules;
}

static void take_queued(Scan *scan, const Record *call)
{
    Arena *arena = scan->arena;
    Json body = kept(arena, record_body(call));
    Str subject = json_get_string(arena, body, "subject");
    if (subject.len == 0)
        return;
    Ticket *ticket = ticket_about(scan, body);
    if (!ticket) {
        ticket = LIST_PUSH(arena, scan->tickets);
        map_put(&scan->by_subject, subject)->number = (int64_t)scan->tickets->count;
    }
    *ticket = (Ticket){.ticket = arena_copy(arena, json_get_string(arena, body, "ticket")),
                       .subject = subject,
                       .session = arena_copy(arena, call->session),
                       .user = scan->user,
                       .agent = arena_copy(arena, call->agent),
                       .tool = arena_copy(arena, call->tool),
                       .what = excerpt_subject(arena, call->tool, json_get(body, "input")),
                       .cwd = json_get_string(arena, body, "cwd"),
                       .input = json_get(body, "input"),
                       .findings = json_get(body, "findings"),
                       .rules = review_rules(arena, json_get(body, "findings")),
                       .cut = json_exists(json_get(body, "cut")),
                       .seq = call->seq,
                       .queued_ms = record_time_ms(call),
                       .attempts = ticket->attempts + 1,
                       .state = "waiting"};
}

static void take_answer(Scan *scan, const Record *answer)
{
    Ticket *ticket = ticket_about(scan, record_body(answer));
    if (!ticket)
        return;
    ticket->state = str_is(answer->event, "approve") ? "approved" : "rejected";
    ticket->answer_seq = answer->seq;
}

static void take_use(Scan *scan, const Record *call)
{
    for (size_t i = 0; i < scan->by_subject.entries.count; i++) {
        Ticket *ticket = &scan->tickets->items[scan->by_subject.entries.items[i].number - 1];
        if (ticket->answer_seq == json_int(record_head(call, "approval"), -1))
            ticket->state = "used";
    }
}

static bool scan_session(Scan *scan, const StoredSession *session, Error *error)
{
    RecordReader reader;
    if (!reader_open(&reader, session->path.ptr, session->start, session->end, error))
        return false;
    for (Record record; reader_next(&reader, &record);) {
        if (record.seq == 1)
            scan->user =
                arena_copy(scan->arena, json_get_string(scan->arena, record_body(&record), "user"));
        if (record_is(&record, "approval"))
            take_answer(scan, &record);
        else if (record_is(&record, "call") && str_is(record.outcome, "queued"))
            take_queued(scan, &record);
        else if (record_is(&record, "call") && str_is(record.outcome, "approved"))
            take_use(scan, &record);
    }
    reader_close(&reader);
    return true;
}

static int compare_age(const void *first, const void *second)
{
    const Ticket *a = first, *b = second;
    int64_t order = a->queued_ms != b->queued_ms ? a->queued_ms - b->queued_ms : a->seq - b->seq;
    return (order > 0) - (order < 0);
}

bool tickets_list(Arena *arena, const Home *home, TicketList *tickets, Error *error)
{
    int64_t oldest_ms = clock_now_ms() - TICKET_DAYS * DAY_MS;
    Source source;
    TicketList all = {0};
    if (!source_open_home(arena, home->path, &source, error))
        return false;
    for (size_t i = 0;
         i < source.sessions.count && source.sessions.items[i].modified_ms >= oldest_ms; i++) {
        Scan scan = {.arena = arena, .tickets = &all, .by_subject = map_new(arena)};
        if (!scan_session(&scan, &source.sessions.items[i], error))
            return false;
    }
    *tickets = (TicketList){0};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].queued_ms >= oldest_ms)
            *LIST_PUSH(arena, tickets) = all.items[i];
    if (tickets->count > 1)
        qsort(tickets->items, tickets->count, sizeof(Ticket), compare_age);
    return true;
}

const Ticket *tickets_find(const TicketList *tickets, Str name, Error *error)
{
    const Ticket *found = NULL;
    size_t matches = 0;
    for (size_t i = 0; i < tickets->count && name.len; i++)
        if (str_eq_nocase(str_take(tickets->items[i].ticket, name.len), name)) {
            found = &tickets->items[i];
            matches++;
        }
    if (matches == 1)
        return found;
    error_set(error, "%s '%.*s'; `hooktally queue` lists them",
              matches ? "several tickets start with" : "there is no ticket", STR_ARG(name));
    return NULL;
}

static void print_lines(Arena *arena, Str text)
{
    for (Str rest = text_visible(arena, text), line; str_next(&rest, '\n', &line);)
        printf("    %s\n", styled(arena, STYLE_BOLD, line));
}

static void print_reasons(Arena *arena, Json findings)
{
    for (JsonCursor at = json_each(findings); json_next(&at);) {
        Str rule = text_line(arena, json_get_string(arena, at.value, "rule"), SIZE_MAX);
        Str reason = text_line(arena, json_get_string(arena, at.value, "reason"), SIZE_MAX);
        Style style = style_of_decision(json_get_string(arena, at.value, "action"));
        printf("  %s  %s\n", styled(arena, style, rule), reason.ptr);
    }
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
               STR_ARG(ticket->user), STR_ARG(utf8_take(ticket->session, 8)));
    if (!str_is(ticket->agent, "main"))
        buf_format(&who, ", agent %.*s", STR_ARG(ticket->agent));
    buf_format(&who, ", in %s", words_path(arena, ticket->cwd, STR("")).ptr);
    if (ticket->attempts > 1)
        buf_format(&who, ", asked %lld times", (long long)ticket->attempts);
    printf("%s  %s  %s  %s\n",
           styled(arena, STYLE_NAME, text_line(arena, ticket->ticket, SIZE_MAX)), ticket->state,
           text_line(arena, ticket->tool, SIZE_MAX).ptr,
           styled(arena, STYLE_DIM, text_line(arena, buf_str(&who), SIZE_MAX)));
    /* Whoever approves must see all of it. */
    Json command = json_get(ticket->input, "command");
    print_lines(arena, str_is(ticket->tool, "Bash") ? json_string(arena, command)
                                                    : excerpt_value(arena, ticket->input));
    if (str_is(ticket->tool, "Bash"))
        print_shell_settings(arena, ticket->input);
    if (ticket->cut)
        printf("  %s\n",
               styled(arena, style_of_decision(STR("review")),
                      STR("This call was too long to record whole: its end is not shown.")));
    print_reasons(arena, ticket->findings);
}

Draft ticket_answer(const Invocation *invocation, const Ticket *ticket, const char *event)
{
    Draft answer = context_draft(invocation->arena, "approval", event);
    answer.agent = ticket->agent;
    answer.tool = ticket->tool;
    json_put_int(&answer.head, "of", ticket->seq);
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
    Session *session = session_open(home, ticket->session, OPEN_PATIENTLY, error);
    if (!session)
        return false;
    session_append(session, answer);
    bool recorded =
        session_commit(session, session_has_ended(session) ? SEAL_CLOSED : SEAL_NOW, error);
    session_close(session);
    return recorded;
}
