#include "cli/gate/tickets.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/json/json_digest.h"
#include "base/system/clock.h"
#include "base/text/text.h"
#include "cli/terminal/words.h"
#include "cli/verb.h"
#include "cli/views/view.h"
#include "ledger/excerpt.h"
#include "observer/session.h"

enum { TICKET_MOST_RULES = 24 }; /* that fit in a head */

/* An approval given with --rule. */
typedef struct {
    int64_t of, expires_ms;
} Grant;

/* One session's. The maps' numbers are places in `tickets`. */
typedef struct {
    Arena *arena;
    TicketList tickets;
    Map by_subject, by_call, by_approval;
    Map grants; /* by rule, the latest */
    Str user;
} Scan;

static Ticket *ticket_at(const Scan *scan, const Map *places, Str key)
{
    const MapEntry *entry = map_find(places, key);
    return entry ? &scan->tickets.items[entry->number] : NULL;
}

/* A call that ran has no subject on record, so it is known by what a subject is made from. */
static Digest call_digest(Arena *scratch, const Record *call, Json body)
{
    Buf parts = buf_new(scratch);
    json_open_array(&parts, NULL);
    json_put_str(&parts, NULL, call->tool);
    json_put_raw(&parts, NULL, json_get(body, "cwd"));
    json_open_object(&parts, NULL);
    for (JsonCursor at = json_each(json_get(body, "input")); json_next(&at);) {
        if (str_is(call->tool, "Bash") && json_is(at.key, "description"))
            continue;
        json_put_key(&parts, json_string(scratch, at.key));
        json_put_raw(&parts, NULL, at.value);
    }
    json_close_object(&parts);
    json_close_array(&parts);
    return json_digest(scratch, json_written(&parts));
}

static StrList review_rules(Arena *arena, Json findings)
{
    StrList rules = {0};
    for (JsonCursor at = json_each(findings); json_next(&at);)
        if (json_is(json_get(at.value, "action"), "review"))
            str_list_add(arena, &rules, json_get_string(arena, at.value, "rule"));
    return rules;
}

static void take_queued(Scan *scan, const Record *call, Arena *scratch)
{
    Arena *arena = scan->arena;
    Json body = view_keep(arena, record_body(call));
    Str subject = json_get_string(arena, body, "subject");
    if (subject.len == 0)
        return;
    Ticket *ticket = ticket_at(scan, &scan->by_subject, subject);
    if (!ticket)
        ticket = LIST_PUSH(arena, &scan->tickets);
    Digest digest = call_digest(scratch, call, body);
    map_put(&scan->by_subject, subject)->number = ticket - scan->tickets.items;
    map_put(&scan->by_call, digest_bytes(&digest))->number = ticket - scan->tickets.items;
    *ticket = (Ticket){.ticket = json_get_string(arena, body, "ticket"),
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
                       .attempts = ticket->attempts + 1};
}

static void take_grant(Scan *scan, const Record *approval, int64_t expires_ms)
{
    Grant *grant = ARENA_NEW(scan->arena, Grant);
    *grant = (Grant){json_int(record_head(approval, "of"), 0), expires_ms};
    for (JsonCursor at = json_each(approval->rules); json_next(&at);)
        map_put(&scan->grants, json_raw_string(at.value))->value = grant;
}

static void withdraw_grants(Scan *scan, const Record *rejection)
{
    for (size_t i = 0; i < scan->grants.entries.count; i++) {
        Grant *grant = scan->grants.entries.items[i].value;
        if (grant->of == json_int(record_head(rejection, "of"), 0))
            grant->expires_ms = 0;
    }
}

static void take_answer(Scan *scan, const Record *answer, Arena *scratch)
{
    bool approves = str_is(answer->event, "approve");
    bool for_rule = json_is(record_head(answer, "scope"), "rule");
    int64_t expires_ms = 0;
    timestamp_parse(json_raw_string(record_head(answer, "expires")), &expires_ms);
    if (!approves)
        withdraw_grants(scan, answer);
    else if (for_rule)
        take_grant(scan, answer, expires_ms);
    Ticket *ticket = ticket_at(scan, &scan->by_subject,
                               json_raw_string(json_get(record_body(answer), "subject")));
    if (!ticket)
        return;
    ticket->state = approves ? QUEUE_APPROVED : QUEUE_REJECTED;
    ticket->expires_ms = expires_ms;
    if (!for_rule)
        map_put(&scan->by_approval, arena_format(scratch, "%lld", (long long)answer->seq))->number =
            ticket - scan->tickets.items;
}

/* Under its own approval or a rule's, during a pause, or after the policy changed. */
static void take_run(Scan *scan, const Record *call, Arena *scratch)
{
    Ticket *ticket =
        ticket_at(scan, &scan->by_approval, json_source(record_head(call, "approval")));
    if (!ticket) {
        Digest digest = call_digest(scratch, call, record_body(call));
        ticket = ticket_at(scan, &scan->by_call, digest_bytes(&digest));
    }
    if (ticket && ticket->state != QUEUE_REJECTED)
        ticket->state = QUEUE_USED;
}

static void take_record(void *context, const Record *record, Arena *scratch)
{
    Scan *scan = context;
    if (record->seq == 1)
        scan->user = arena_copy(scan->arena, json_get_string(scratch, record_body(record), "user"));
    if (record_is(record, KIND_CALL) && outcome_is(record->outcome, OUTCOME_QUEUED))
        take_queued(scan, record, scratch);
    else if (record_is(record, KIND_APPROVAL))
        take_answer(scan, record, scratch);
    else if (scan->tickets.count && record_is(record, KIND_CALL) &&
             outcome_is(record->outcome, OUTCOME_APPROVED | OUTCOME_PASSED | OUTCOME_OBSERVED))
        take_run(scan, record, scratch);
}

static bool is_granted(const Scan *scan, const Ticket *ticket, int64_t now_ms)
{
    for (size_t i = 0; i < ticket->rules.count; i++) {
        const MapEntry *entry = map_find(&scan->grants, ticket->rules.items[i]);
        if (!entry || ((const Grant *)entry->value)->expires_ms <= now_ms)
            return false;
    }
    return ticket->rules.count > 0;
}

bool tickets_read(Arena *arena, const StoredSession *session, TicketList *tickets, Error *error)
{
    Scan scan = {arena, .by_subject = map_new(arena), .by_call = map_new(arena),
                 .by_approval = map_new(arena), .grants = map_new(arena)};
    if (!view_records(session, take_record, &scan, error))
        return false;
    int64_t now_ms = clock_now_ms();
    for (size_t i = 0; i < scan.tickets.count; i++) {
        Ticket *ticket = &scan.tickets.items[i];
        if (ticket->state <= QUEUE_APPROVED && is_granted(&scan, ticket, now_ms))
            ticket->state = QUEUE_APPROVED;
        else if (ticket->state == QUEUE_APPROVED && ticket->expires_ms <= now_ms)
            ticket->state = QUEUE_EXPIRED;
        /* An approval can be withdrawn for as long as it lasts. */
        if (ticket->queued_ms >= now_ms - TICKET_DAYS * DAY_MS || ticket->expires_ms > now_ms)
            *LIST_PUSH(arena, tickets) = *ticket;
    }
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
    Error unreadable;
    *tickets = (TicketList){0};
    if (!source_open_home(arena, home->path, &source, error))
        return false;
    for (size_t i = 0;
         i < source.sessions.count && source.sessions.items[i].modified_ms >= oldest_ms; i++)
        if (!tickets_read(arena, &source.sessions.items[i], tickets, &unreadable))
            trouble_saying("%s; its tickets are left out", unreadable.message);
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

const char *ticket_state_name(const Ticket *ticket)
{
    static const char names[][9] = {"waiting", "approved", "expired", "used", "rejected"};
    return names[ticket->state];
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
               STR_ARG(ticket->user), STR_ARG(select_short_id(ticket->session)));
    if (!str_is(ticket->agent, "main"))
        buf_format(&who, ", agent %.*s", STR_ARG(ticket->agent));
    buf_format(&who, ", in %s", words_path(arena, ticket->cwd, STR("")).ptr);
    if (ticket->attempts > 1)
        buf_format(&who, ", asked %lld times", (long long)ticket->attempts);
    printf("%s  %s  %s  %s\n",
           styled(arena, STYLE_NAME, text_line(arena, ticket->ticket, SIZE_MAX)),
           ticket_state_name(ticket), text_line(arena, ticket->tool, SIZE_MAX).ptr,
           styled(arena, STYLE_DIM, text_line(arena, buf_str(&who), SIZE_MAX)));
    /* Whoever approves must see all of it. */
    Json command = json_get(ticket->input, "command");
    print_lines(arena, str_is(ticket->tool, "Bash") ? json_string(arena, command)
                                                    : excerpt_value(arena, ticket->input));
    if (str_is(ticket->tool, "Bash"))
        print_shell_settings(arena, ticket->input);
    if (ticket->cut)
        printf("  %s\n",
               styled(arena, STYLE_HELD,
                      STR("This call was too long to record whole: its end is not shown.")));
    print_reasons(arena, ticket->findings);
}

Draft ticket_answer(const Invocation *invocation, const Ticket *ticket, const char *event)
{
    Draft answer = context_draft(invocation->arena, KIND_APPROVAL, event);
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
