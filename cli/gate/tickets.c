#include "cli/gate/tickets.h"

#include <stdlib.h>

#include "base/system/clock.h"
#include "base/text/text.h"
#include "cli/views/view.h"
#include "ledger/excerpt.h"
#include "observer/calls/approvals.h"
#include "observer/calls/past_call.h"
#include "observer/provenance/tags.h"
#include "policy/claims/claim.h"
#include "policy/past.h"

/* An approval given with --rule. */
typedef struct {
    int64_t of, expires_ms;
} Grant;

/* One session's. The maps' numbers are places in `tickets`. */
typedef struct {
    Arena *arena;
    TicketList tickets;
    Map by_subject, by_call, by_approval;
    Map grants;  /* by rule, the latest */
    Map claimed; /* a call without its claim, to the latest record where that was sound */
    Str user;
} Scan;

static Ticket *ticket_at(const Scan *scan, const Map *places, Str key)
{
    const MapEntry *entry = map_find(places, key);
    return entry ? &scan->tickets.items[entry->number] : NULL;
}

/* A call that ran has no subject on record, so it is known by what a subject is made from. */
static Str call_key(Arena *arena, const Record *record, bool without_claim)
{
    ToolCall call = past_tool_call(arena, record);
    if (without_claim)
        claim_detach(arena, &call);
    Str cwd = json_get_string(arena, record_body(record), "cwd");
    Digest digest = approval_digest(arena, record->session, &call, cwd);
    return arena_copy(arena, digest_bytes(&digest));
}

static StrList holding_rules(Arena *arena, Json findings)
{
    StrList rules = {0};
    for (JsonCursor at = json_each(findings); json_next(&at);)
        if (json_is(json_get(at.value, "action"), "review"))
            str_list_add(arena, &rules, json_get_string(arena, at.value, "rule"));
    return rules;
}

static void take_queued(Scan *scan, const Record *queued, Arena *scratch)
{
    Arena *arena = scan->arena;
    Record call;
    if (!record_parse(arena_copy(arena, queued->line), &call, NULL))
        return;
    Json body = record_body(&call);
    Str subject = json_get_string(arena, body, "subject");
    if (subject.len == 0)
        return;
    Ticket *ticket = ticket_at(scan, &scan->by_subject, subject);
    if (!ticket)
        ticket = LIST_PUSH(arena, &scan->tickets);
    map_put(&scan->by_subject, subject)->number = ticket - scan->tickets.items;
    map_put(&scan->by_call, call_key(scratch, &call, false))->number = ticket - scan->tickets.items;
    *ticket = (Ticket){.call = call,
                       .ticket = json_get_string(arena, body, "ticket"),
                       .subject = subject,
                       .user = scan->user,
                       .what = excerpt_subject(arena, call.tool, json_get(body, "input")),
                       .cwd = json_get_string(arena, body, "cwd"),
                       .input = json_get(body, "input"),
                       .findings = json_get(body, "findings"),
                       .rules = holding_rules(arena, json_get(body, "findings")),
                       .cut = json_exists(json_get(body, "cut")),
                       .queued_ms = record_time_ms(&call),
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
    if (!ticket)
        ticket = ticket_at(scan, &scan->by_call, call_key(scratch, call, false));
    if (ticket && ticket->state != QUEUE_REJECTED)
        ticket->state = QUEUE_USED;
}

static bool has_sound_claim(const Record *call)
{
    return json_exists(record_head(call, "claim")) &&
           !json_is_true(record_head(call, "claim_failed"));
}

static void take_record(void *context, const Record *record, Arena *scratch)
{
    Scan *scan = context;
    if (record->seq == 1)
        scan->user = arena_copy(scan->arena, json_get_string(scratch, record_body(record), "user"));
    if (scan->tickets.count && record_is(record, KIND_CALL) && has_sound_claim(record))
        map_put(&scan->claimed, call_key(scratch, record, true))->number = record->seq;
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

static bool claim_was_repaired(const Scan *scan, const Ticket *ticket)
{
    const MapEntry *sound =
        json_is_true(record_head(&ticket->call, "claim_failed"))
            ? map_find(&scan->claimed, call_key(scan->arena, &ticket->call, true))
            : NULL;
    return sound && sound->number > ticket->call.seq;
}

bool ticket_judge(Arena *arena, const Policy *policy, const Ticket *ticket, Subject *subject,
                  Ruling *ruling)
{
    ToolCall *call = ARENA_NEW(arena, ToolCall);
    World *world = ARENA_NEW(arena, World);
    *call = past_tool_call(arena, &ticket->call);
    *world = world_stored(arena, ticket->cwd.len ? ticket->cwd : STR("/"), STR(""),
                          json_get(record_body(&ticket->call), "world"));
    ArgumentTags tags = tags_stored(arena, &ticket->call);
    Effects effects;
    *ruling = past_decide(policy, past_analyse(world, call, ticket->call.agent, &effects), &tags,
                          clock_now_ms());
    return !subject || subject_analyse(world, call, subject, NULL);
}

bool ticket_is_excepted(const Policy *policy, const Ticket *ticket)
{
    Arena scratch = {0};
    Ruling ruling;
    StrList excepted = {0};
    ticket_judge(&scratch, policy, ticket, NULL, &ruling);
    for (size_t i = 0; i < ruling.excepted.count; i++)
        str_list_add(&scratch, &excepted, ruling.excepted.items[i].rule);
    bool covered = ticket->rules.count > 0 && !ticket->cut && ruling.decision < DECISION_HOLD;
    for (size_t i = 0; i < ticket->rules.count; i++)
        covered = covered && str_list_has(&excepted, ticket->rules.items[i]);
    arena_free(&scratch);
    return covered;
}

/* The policy here says nothing about a ticket from another home. */
static bool has_exception(const StoredSession *session, const Ticket *ticket)
{
    static Arena lasting;
    static Map contexts = {.arena = &lasting}; /* by folder */
    MapEntry *known = map_put(&contexts, ticket->cwd);
    if (!known->value) {
        known->value = ARENA_NEW(&lasting, Context);
        *(Context *)known->value = context_open(&lasting, known->key);
    }
    const Context *context = known->value;
    return str_eq(context->home->path, session->archive->path) &&
           ticket_is_excepted(context->policy, ticket);
}

static QueueState state_now(const Scan *scan, const StoredSession *session, const Ticket *ticket,
                            int64_t now_ms)
{
    if (ticket->state != QUEUE_WAITING && ticket->state != QUEUE_APPROVED)
        return ticket->state;
    if (claim_was_repaired(scan, ticket))
        return QUEUE_CLOSED;
    if (ticket->expires_ms > now_ms || is_granted(scan, ticket, now_ms))
        return QUEUE_APPROVED;
    if (has_exception(session, ticket))
        return QUEUE_CLOSED;
    return ticket->state == QUEUE_APPROVED ? QUEUE_EXPIRED : QUEUE_WAITING;
}

bool tickets_read(Arena *arena, const StoredSession *session, TicketList *tickets, Error *error)
{
    Scan scan = {arena,
                 .by_subject = map_new(arena),
                 .by_call = map_new(arena),
                 .by_approval = map_new(arena),
                 .grants = map_new(arena),
                 .claimed = map_new(arena)};
    if (!view_records(session, take_record, &scan, error))
        return false;
    int64_t now_ms = clock_now_ms();
    for (size_t i = 0; i < scan.tickets.count; i++) {
        Ticket *ticket = &scan.tickets.items[i];
        /* An approval can be withdrawn for as long as it lasts. */
        if (ticket->queued_ms < now_ms - TICKET_DAYS * DAY_MS && ticket->expires_ms <= now_ms)
            continue;
        ticket->state = state_now(&scan, session, ticket, now_ms);
        *LIST_PUSH(arena, tickets) = *ticket;
    }
    return true;
}

static int compare_age(const void *first, const void *second)
{
    const Ticket *a = first, *b = second;
    int64_t order =
        a->queued_ms != b->queued_ms ? a->queued_ms - b->queued_ms : a->call.seq - b->call.seq;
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

const char *ticket_state_name(QueueState state)
{
    static const char *const names[] = {"waiting", "approved", "expired",
                                        "used",    "rejected", "closed"};
    return names[state];
}

Str ticket_command(Arena *arena, const Ticket *ticket)
{
    return text_visible(arena, arena_format(arena, "hooktally approve %s",
                                            text_shell_quote(arena, ticket->ticket).ptr));
}

void ticket_put(Buf *out, const Ticket *ticket)
{
    json_open_object(out, NULL);
    json_put_str(out, "ticket", ticket->ticket);
    json_put_text(out, "state", ticket_state_name(ticket->state));
    json_put_text(out, "ts", timestamp_format(ticket->queued_ms).text);
    json_put_str(out, "session", ticket->call.session);
    json_put_int(out, "seq", ticket->call.seq);
    json_put_str(out, "user", ticket->user);
    json_put_str(out, "agent", ticket->call.agent);
    json_put_str(out, "cwd", ticket->cwd);
    json_put_str(out, "tool", ticket->call.tool);
    json_put_str(out, "what", ticket->what);
    json_put_value(out, "input", ticket->input);
    json_put_bool(out, "cut", ticket->cut);
    json_put_list(out, "rules", &ticket->rules);
    json_put_value(out, "findings", ticket->findings);
    json_put_int(out, "attempts", ticket->attempts);
    json_close_object(out);
}
