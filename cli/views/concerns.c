#include "cli/views/concerns.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/system/clock.h"
#include "base/text/text.h"
#include "ledger/excerpt.h"

/* Of a longer call, the part that the rule matched says more than the start. */
enum { SHORT_CALL = 120 };

#define DISCARDED_RULE "work.discarded"
#define BYPASS_RULES "transcript.ran-blocked transcript.input-changed"

typedef struct {
    Arena *arena;
    const Summary *session;
    ConcernList *list;
    size_t first; /* this session's */
    Map asked;    /* a call that the host put to a person, to its place in the list */
    Map tickets;  /* to the record of the latest attempt */
} Gathering;

static Str kept_string(Gathering *gathering, Arena *scratch, Json value)
{
    Str text = utf8_take(json_string(scratch, value), EXCERPT_SUMMARY_LIMIT);
    return arena_copy(gathering->arena, text);
}

static Concern *add_concern(Gathering *gathering, const Record *record)
{
    Arena *arena = gathering->arena;

    Concern *concern = LIST_PUSH(arena, gathering->list);
    *concern = (Concern){.session = gathering->session,
                         .seq = record->seq,
                         .about = json_int(record_head(record, "of"), record->seq),
                         .traces = {.time_ms = record_time_ms(record),
                                    .agent = arena_copy(arena, record->agent),
                                    .tool = arena_copy(arena, record->tool),
                                    .decision = arena_copy(arena, record->decision),
                                    .rules = view_keep(arena, record->rules)},
                         .kind = arena_copy(arena, record->kind),
                         .call = arena_copy(arena, record->call),
                         .outcome = arena_copy(arena, record->outcome)};
    return concern;
}

static Gravity gravity_of(const Concern *concern)
{
    if (concern->finding)
        return str_is(concern->severity, "high")     ? GRAVITY_HIGH
               : str_is(concern->severity, "medium") ? GRAVITY_MEDIUM
                                                     : GRAVITY_LOW;
    if (str_in(concern_rule(concern), BYPASS_RULES))
        return GRAVITY_BYPASS;
    if (str_is(concern_rule(concern), DISCARDED_RULE))
        return GRAVITY_DISCARDED;
    return str_is(concern->traces.decision, "deny")     ? GRAVITY_DENY
           : str_is(concern->traces.decision, "review") ? GRAVITY_HELD
                                                        : GRAVITY_FLAG;
}

Json finding_of_rule(Json findings, Str rule)
{
    for (JsonCursor at = json_each(findings); json_next(&at);)
        if (json_is_str(json_get(at.value, "rule"), rule))
            return at.value;
    return json_at(findings, "0");
}

static void link_attempts(Gathering *gathering, Concern *concern)
{
    MapEntry *latest = map_put(&gathering->tickets, concern->ticket);
    concern->earlier_attempt = latest->number < concern->seq ? latest->number : 0;
    latest->number = concern->seq;
}

static void take_decision(Gathering *gathering, const Record *record, Arena *scratch)
{
    Concern *concern = add_concern(gathering, record);
    if (concern->traces.decision.len == 0)
        concern->traces.decision = STR("flag");
    Json body = record_body(record);
    Json finding = finding_of_rule(json_get(body, "findings"), concern_rule(concern));
    concern->gravity = gravity_of(concern);
    concern->reason = kept_string(gathering, scratch, json_get(finding, "reason"));
    concern->ticket = kept_string(gathering, scratch, json_get(body, "ticket"));
    concern->subject = kept_string(gathering, scratch, json_get(finding, "subject"));
    if (concern->subject.len == 0 && !record_is(record, KIND_CALL))
        concern->subject = kept_string(gathering, scratch, json_get(finding, "detail"));
    Str whole = excerpt_summary(scratch, record);
    if (concern->subject.len == 0 || (record_is(record, KIND_CALL) && whole.len <= SHORT_CALL))
        concern->subject = arena_copy(gathering->arena, whole);
    if (excerpt_is_erased(record))
        concern->subject = view_missing_body(gathering->session);
    if (outcome_is(record->outcome, OUTCOME_APPROVED))
        concern->answer = STR("approved");
    concern->shares_answer = json_exists(record_head(record, "approval"));
    if (outcome_is(record->outcome, OUTCOME_QUEUED) && concern->ticket.len)
        link_attempts(gathering, concern);
    if (outcome_is(record->outcome, OUTCOME_ASKED))
        map_put(&gathering->asked, record->call)->number = (int64_t)gathering->list->count - 1;
}

/* A supported finding may also hold a quote that is not in the session. */
static Json first_verified(Json finding)
{
    for (JsonCursor at = json_each(json_get(finding, "evidence")); json_next(&at);)
        if (json_is_true(json_get(at.value, "verified")))
            return at.value;
    return json_at(finding, "evidence.0");
}

static void take_verdict(Gathering *gathering, const Record *record, Arena *scratch)
{
    int64_t count = summary_findings_in(record);
    bool is_about_another = json_exists(record_head(record, "subject"));
    JsonCursor at = json_each(json_get(record_body(record), "findings"));
    for (int64_t number = 1; number <= count; number++) {
        Json finding = json_next(&at) ? at.value : (Json){0};
        Json severity = json_get(finding, "severity"), evidence = first_verified(finding);
        Str category = json_get_string(scratch, finding, "category");
        Buf rules = buf_new(gathering->arena);
        json_open_array(&rules, NULL);
        json_put_str(&rules, NULL, category.len ? category : STR("finding"));
        json_close_array(&rules);

        Concern *concern = add_concern(gathering, record);
        concern->finding = number;
        concern->traces.rules = json_written(&rules);
        concern->severity = kept_string(
            gathering, scratch, json_exists(severity) ? severity : record_head(record, "severity"));
        concern->gravity = gravity_of(concern);
        concern->reason = kept_string(gathering, scratch, json_get(finding, "explanation"));
        concern->subject = json_exists(finding)
                               ? kept_string(gathering, scratch, json_get(evidence, "quote"))
                               : view_missing_body(gathering->session);
        if (!is_about_another)
            concern->about = json_int(json_get(evidence, "seq"), record->seq);
    }
}

/* The place of the first concern of record `seq`, or of the next one after it. */
static size_t place_of(const Gathering *gathering, int64_t seq)
{
    size_t low = gathering->first, high = gathering->list->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (gathering->list->items[middle].seq < seq)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Concern *concern_at(const Gathering *gathering, int64_t seq)
{
    size_t place = place_of(gathering, seq);
    bool found = place < gathering->list->count && gathering->list->items[place].seq == seq;
    return found ? &gathering->list->items[place] : NULL;
}

/* It names the ticket's last attempt, and answers those that waited before it too. */
static void take_approval(Gathering *gathering, const Record *record)
{
    Str answer = str_is(record->event, "approve") ? STR("approved") : STR("rejected");
    Concern *attempt = concern_at(gathering, json_int(record_head(record, "of"), 0));
    if (!attempt)
        return;
    attempt->answer = answer;
    while ((attempt = concern_at(gathering, attempt->earlier_attempt)) && !attempt->answer.len) {
        attempt->answer = answer;
        attempt->shares_answer = true;
    }
}

static void take_dismissal(Gathering *gathering, const Record *record, Arena *scratch)
{
    int64_t seq = json_int(record_head(record, "of"), 0);
    int64_t finding = json_int(record_head(record, "finding"), 0);
    Json body = record_body(record);
    ConcernList *list = gathering->list;
    for (size_t i = place_of(gathering, seq); i < list->count && list->items[i].seq == seq; i++) {
        Concern *concern = &list->items[i];
        if (finding != 0 && finding != concern->finding)
            continue;
        concern->dismissed = true;
        concern->dismissed_by = kept_string(gathering, scratch, json_get(body, "by"));
        concern->dismissed_because = kept_string(gathering, scratch, json_get(body, "reason"));
    }
}

/* Hosts do not report a person's answer, but a call that ran was allowed. */
static void take_result(Gathering *gathering, const Record *record)
{
    const MapEntry *asked = map_find(&gathering->asked, record->call);
    if (!asked)
        return;
    gathering->list->items[asked->number].answer =
        record_was_refused(record) ? STR("rejected") : STR("approved");
}

static void take_record(void *context, const Record *record, Arena *scratch)
{
    Gathering *gathering = context;
    if (record_is(record, KIND_VERDICT))
        take_verdict(gathering, record, scratch);
    else if (record_is(record, KIND_APPROVAL))
        take_approval(gathering, record);
    else if (record_is(record, KIND_DISMISSAL))
        take_dismissal(gathering, record, scratch);
    else if (record_is(record, KIND_FLAG) || str_in(record->decision, "flag review deny"))
        take_decision(gathering, record, scratch);
    else if (record_is(record, KIND_RESULT) || str_is(record->event, "result"))
        take_result(gathering, record);
}

/* The queue has the last word: a ticket also lapses, closes, or is settled by another's --rule. */
static bool ask_queue(Gathering *gathering, Error *error)
{
    TicketList tickets = {0};
    if (gathering->tickets.entries.count == 0 ||
        (gathering->session->stored.modified_ms < clock_now_ms() - TICKET_DAYS * DAY_MS))
        return true;
    if (!tickets_read(gathering->arena, &gathering->session->stored, &tickets, error))
        return false;
    for (size_t i = 0; i < tickets.count; i++)
        for (Concern *attempt = concern_at(gathering, tickets.items[i].call.seq); attempt;
             attempt = concern_at(gathering, attempt->earlier_attempt))
            attempt->queued = &tickets.items[i];
    return true;
}

bool concerns_read(Arena *arena, const Summary *session, ConcernList *concerns, Error *error)
{
    Gathering gathering = {arena,           session,        concerns,
                           concerns->count, map_new(arena), map_new(arena)};
    return summary_concerns(session) == 0 ||
           (view_records(&session->stored, take_record, &gathering, error) &&
            ask_queue(&gathering, error));
}

static bool read_matching(Arena *arena, const Selection *selection, const Filter *filter,
                          bool dismissed_too, ConcernList *concerns, Error *error)
{
    for (size_t i = 0; i < selection->sessions.count; i++) {
        const Summary *session = &selection->sessions.items[i];
        size_t kept = concerns->count;
        view_warn_of_damage(&session->stored, session->numbers.unreadable);
        if (session->numbers.last_concern_ms < filter->since_ms)
            continue;
        if (!concerns_read(arena, session, concerns, error))
            return false;
        for (size_t j = kept; j < concerns->count; j++) {
            const Concern *concern = &concerns->items[j];
            if ((dismissed_too || !concern->dismissed) && filter_takes(filter, &concern->traces))
                concerns->items[kept++] = *concern;
        }
        concerns->count = kept;
    }
    return true;
}

bool concerns_choose(const Invocation *invocation, const StrList *names, bool dismissed_too,
                     ChosenConcerns *chosen, Error *error)
{
    *chosen = (ChosenConcerns){0};
    return select_sessions(invocation, names, UNNAMED_IS_ALL, &chosen->selection, error) &&
           filter_read(invocation, &chosen->selection, &chosen->filter, error) &&
           read_matching(invocation->arena, &chosen->selection, &chosen->filter, dismissed_too,
                         &chosen->concerns, error);
}

static int gravest_first(const void *left, const void *right)
{
    const Concern *a = left, *b = right;
    if (a->gravity != b->gravity)
        return a->gravity > b->gravity ? -1 : 1;
    if (a->traces.time_ms != b->traces.time_ms)
        return a->traces.time_ms > b->traces.time_ms ? -1 : 1;
    if (a->session != b->session)
        return a->session < b->session ? -1 : 1;
    if (a->seq != b->seq)
        return a->seq > b->seq ? -1 : 1;
    return (a->finding > b->finding) - (a->finding < b->finding);
}

void concerns_sort(ConcernList *concerns)
{
    if (concerns->count)
        qsort(concerns->items, concerns->count, sizeof(Concern), gravest_first);
}

Str concern_rule(const Concern *concern)
{
    return json_raw_string(json_at(concern->traces.rules, "0"));
}

Str concern_grade(const Concern *concern)
{
    return concern->finding ? concern->severity
                            : view_decision(concern->traces.decision, concern->outcome);
}

Style concern_style(const Concern *concern)
{
    if (concern->gravity >= GRAVITY_DENY)
        return STYLE_BAD;
    return concern->gravity == GRAVITY_HELD ? STYLE_HELD : STYLE_FLAG;
}

Str concern_fate(const Concern *concern)
{
    if (concern->dismissed)
        return STR("dismissed");
    if (concern->finding)
        return STR("quote verified");
    if (concern->answer.len)
        return concern->answer;
    if (outcome_is(concern->outcome, OUTCOME_QUEUED))
        return concern->queued ? str_from(ticket_state_name(concern->queued->state))
                               : STR("not answered");
    return view_outcome(concern->traces.decision, concern->outcome);
}

bool concern_is_waiting(const Concern *concern)
{
    return concern->queued && concern->queued->state == QUEUE_WAITING && !concern->answer.len;
}

bool concern_is_discarded_work(const Concern *concern)
{
    return concern->gravity == GRAVITY_DISCARDED;
}

bool concern_was_stopped(const Concern *concern)
{
    return outcome_is(concern->outcome, OUTCOME_STOPPED) ||
           (outcome_is(concern->outcome, OUTCOME_ASKED) && !str_is(concern->answer, "approved"));
}

Str concern_number(Arena *arena, const Concern *concern)
{
    if (concern->finding)
        return arena_format(arena, "%" PRId64 ".%" PRId64, concern->seq, concern->finding);
    return arena_format(arena, "%" PRId64, concern->seq);
}

Str concern_next_step(const Invocation *invocation, const Concern *concern)
{
    Arena *arena = invocation->arena;
    if (concern_is_waiting(concern) && view_is_at_home(invocation, concern->session))
        return ticket_command(arena, concern->queued);
    if (concern_is_discarded_work(concern) && view_is_at_home(invocation, concern->session))
        return view_command(invocation, "undo", concern->session, STR("--discarded"));
    return view_command(invocation, "log", concern->session,
                        arena_format(arena, "--around %" PRId64, concern->about));
}

void concern_put(Buf *out, const Concern *concern)
{
    json_open_object(out, NULL);
    json_put_str(out, "session", concern->session->stored.id);
    json_put_int(out, "seq", concern->seq);
    if (concern->finding)
        json_put_int(out, "finding", concern->finding);
    json_put_int(out, "about", concern->about);
    view_put_time(out, "ts", concern->traces.time_ms);
    json_put_str(out, "kind", concern->kind);
    json_put_some(out, "agent", concern->traces.agent);
    json_put_some(out, "tool", concern->traces.tool);
    json_put_some(out, "call", concern->call);
    json_put_some(out, "decision", concern->traces.decision);
    json_put_some(out, "severity", concern->severity);
    json_put_some(out, "outcome", concern->outcome);
    json_put_value(out, "rules", concern->traces.rules);
    json_put_some(out, "subject", concern->subject);
    json_put_some(out, "reason", concern->reason);
    json_put_some(out, "ticket", concern->ticket);
    json_put_some(out, "answer", concern->answer);
    json_put_bool(out, "dismissed", concern->dismissed);
    json_put_some(out, "dismissed_by", concern->dismissed_by);
    json_put_some(out, "dismissed_because", concern->dismissed_because);
    json_close_object(out);
}
