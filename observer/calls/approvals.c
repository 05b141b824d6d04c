#include "observer/calls/approvals.h"

#include "base/json/json_digest.h"
#include "base/system/clock.h"
#include "observer/folds.h"
#include "observer/trail.h"

#define ANSWERS "answers"
#define ANSWERS_TOLD "answers told"

/* A stop older than this many others is no longer in the agent's way. */
enum { MOST_STOPS_RECALLED = 6 };

static Json without_description(Arena *arena, Json input)
{
    Buf rest = buf_new(arena);
    json_open_object(&rest, NULL);
    for (JsonCursor at = json_each(input); json_next(&at);) {
        if (json_is(at.key, "description"))
            continue;
        json_put_key(&rest, json_string(arena, at.key));
        json_put_raw(&rest, NULL, at.value);
    }
    json_close_object(&rest);
    return json_written(&rest);
}

Digest approval_digest(Arena *arena, Str session, const ToolCall *call, Str cwd)
{
    Buf whole = buf_new(arena);
    json_open_array(&whole, NULL);
    json_put_str(&whole, NULL, session);
    json_put_str(&whole, NULL, call->tool);
    json_put_str(&whole, NULL, cwd);
    json_put_raw(&whole, NULL,
                 str_is(call->tool, "Bash") ? without_description(arena, call->input)
                                            : call->input);
    json_close_array(&whole);
    return json_digest(arena, json_written(&whole));
}

Str approval_subject(Session *session, Arena *arena, const ToolCall *call, Str cwd)
{
    Digest digest = approval_digest(arena, session->id, call, cwd);
    return keyed_digest_hex(arena,
                            keyed_digest(&session->home->key, "approval", digest_bytes(&digest)));
}

static Str number_key(Arena *arena, int64_t number)
{
    Buf key = buf_new(arena);
    buf_add_int(&key, number);
    return buf_str(&key);
}

static Str subject_of(const Record *record)
{
    return json_raw_string(json_get(record_body(record), "subject"));
}

/* "ticket" leads to the newest record about a subject: its queueing, or a person's answer. */
static void fold_answer(Session *session, const Record *answer)
{
    Fact fact = {.offset = answer->offset};
    session_note(session, "ticket", subject_of(answer), fact);
    trail_add(session, ANSWERS, (Fact){answer->offset, answer->seq});
    /* By its head alone, so that erasing a rejection does not bring the approval back. */
    if (str_is(answer->event, "reject"))
        session_note(session, "rejected", json_source(record_head(answer, "of")), fact);
    if (!json_is(record_head(answer, "scope"), "rule"))
        return;
    for (JsonCursor at = json_each(answer->rules); json_next(&at);)
        session_note(session, "approved rule", json_raw_string(at.value), fact);
}

/* Stops form a list, newest first, that a prompt from the user empties; `number` is its length. */
static void fold_stop(Session *session, Arena *scratch, const Record *call)
{
    Fact earlier = {0};
    if (session_fact(session, "stops", STR(""), &earlier) && earlier.number > 0)
        session_note(session, "stop before", number_key(scratch, call->seq), earlier);
    session_note(session, "stops", STR(""), (Fact){call->offset, earlier.number + 1});
    if (!outcome_is(call->outcome, OUTCOME_QUEUED))
        return;
    session_note(session, "ticket", subject_of(call), (Fact){.offset = call->offset});
    session_note(session, "held call", number_key(scratch, call->seq),
                 (Fact){.offset = call->offset});
}

void approvals_fold(Session *session, Arena *scratch, const Record *record)
{
    if (record_is(record, KIND_APPROVAL)) {
        fold_answer(session, record);
    } else if (record_is(record, KIND_DETAIL) && str_is(record->event, "answers")) {
        session_note(session, ANSWERS_TOLD, STR(""),
                     (Fact){record->offset, json_int(record_head(record, "of"), 0)});
    } else if (record_is(record, KIND_PROMPT)) {
        if (str_is(record->source, "hook") && json_is(record_head(record, "origin"), "human"))
            session_note(session, "stops", STR(""), (Fact){0});
    } else if (record_is(record, KIND_CALL) && outcome_is(record->outcome, OUTCOME_APPROVED)) {
        session_note(session, "used approval", json_source(record_head(record, "approval")),
                     (Fact){.offset = record->offset});
    } else if (record_is(record, KIND_CALL) && outcome_is(record->outcome, OUTCOME_ASKED)) {
        session_note(session, "asked", STR(""), (Fact){.offset = record->offset});
    } else if (record_is(record, KIND_CALL) && outcome_is(record->outcome, OUTCOME_STOPPED)) {
        fold_stop(session, scratch, record);
    }
}

static bool is_withdrawn(Session *session, const Record *approval)
{
    Fact rejection;
    return session_fact(session, "rejected", json_source(record_head(approval, "of")),
                        &rejection) &&
           rejection.offset > approval->offset;
}

/* A clock that was set back to before an approval ends it. */
static bool is_in_force(Session *session, const Record *answer, int64_t now_ms)
{
    int64_t expires_ms = 0;
    return str_is(answer->event, "approve") &&
           timestamp_parse(json_raw_string(record_head(answer, "expires")), &expires_ms) &&
           now_ms < expires_ms && now_ms + MINUTE_MS > record_time_ms(answer) &&
           !is_withdrawn(session, answer);
}

static bool names_rule(const Record *answer, Str rule)
{
    for (JsonCursor at = json_each(answer->rules); json_next(&at);)
        if (json_is_str(at.value, rule))
            return true;
    return false;
}

/* `own` is an approval of this very call, or NULL. */
static bool all_covered(Session *session, Arena *arena, const StrList *rules, const Record *own,
                        int64_t now_ms, Record *standing)
{
    for (size_t i = 0; i < rules->count; i++)
        if (!(own && names_rule(own, rules->items[i])) &&
            !(session_fact_record(session, arena, "approved rule", rules->items[i], standing) &&
              is_in_force(session, standing, now_ms)))
            return false;
    /* A look-up that broke has found no use and no rejection either. */
    return rules->count > 0 && session->facts_known;
}

TicketState approval_state(Session *session, Arena *arena, Str subject, const StrList *rules,
                           int64_t now_ms, Record *answer)
{
    Record latest = {0};
    session_fact_record(session, arena, "ticket", subject, &latest);
    if (str_is(latest.event, "reject")) {
        *answer = latest;
        return TICKET_REJECTED;
    }
    if (all_covered(session, arena, rules, NULL, now_ms, answer))
        return TICKET_APPROVED;
    if (is_in_force(session, &latest, now_ms) &&
        !session_fact(session, "used approval", number_key(arena, latest.seq), NULL) &&
        all_covered(session, arena, rules, &latest, now_ms, answer)) {
        *answer = latest;
        return TICKET_APPROVED;
    }
    return record_is(&latest, KIND_CALL) ? TICKET_WAITING : TICKET_NEW;
}

static bool was_approved(Session *session, Arena *arena, const Record *call)
{
    Record latest;
    return outcome_is(call->outcome, OUTCOME_QUEUED) &&
           session_fact_record(session, arena, "ticket", subject_of(call), &latest) &&
           str_is(latest.event, "approve");
}

RecordList approvals_stopped_calls(Session *session, Arena *arena)
{
    RecordList stopped = {0};
    Fact fact;
    bool more = session_fact(session, "stops", STR(""), &fact) && fact.number > 0;
    Record record;
    for (int seen = 0; more && seen < MOST_STOPS_RECALLED &&
                       session_record_at(session, arena, fact.offset, &record);
         seen++) {
        record.body_checked = json_exists(record_body(&record));
        if (!was_approved(session, arena, &record))
            *LIST_PUSH(arena, &stopped) = record;
        more = fact.number > 1 &&
               session_fact(session, "stop before", number_key(arena, record.seq), &fact);
    }
    return stopped;
}

bool approval_is_awaited(Session *session, Arena *arena, const Record *call)
{
    Record latest;
    return outcome_is(call->outcome, OUTCOME_QUEUED) &&
           session_fact_record(session, arena, "ticket", subject_of(call), &latest) &&
           latest.seq == call->seq;
}

bool approval_was_asked(Session *session, Arena *arena, Str input_digest)
{
    Record call;
    return session_fact_record(session, arena, "asked", STR(""), &call) &&
           json_is_str(json_get(record_body(&call), "input_digest"), input_digest);
}

static bool still_matters(Session *session, Arena *arena, const Record *answer, int64_t now_ms)
{
    Fact latest;
    if (!session_fact(session, "ticket", subject_of(answer), &latest) ||
        latest.offset != answer->offset)
        return false;
    return str_is(answer->event, "reject") ||
           (is_in_force(session, answer, now_ms) &&
            !session_fact(session, "used approval", number_key(arena, answer->seq), NULL));
}

AnswerList approvals_untold(Session *session, Arena *arena, int64_t now_ms)
{
    AnswerList answers = {0};
    Fact told = {0}, fact;
    int64_t count = trail_length(session, ANSWERS);
    if (count > 0)
        session_fact(session, ANSWERS_TOLD, STR(""), &told);
    int64_t first = count;
    while (first > 0 && trail_at(session, ANSWERS, first - 1, &fact) && fact.number > told.number)
        first--;
    for (int64_t i = first; i < count && trail_at(session, ANSWERS, i, &fact); i++) {
        Answer each;
        if (session_record_at(session, arena, fact.offset, &each.answer) &&
            still_matters(session, arena, &each.answer, now_ms) &&
            session_fact_record(session, arena, "held call",
                                json_source(record_head(&each.answer, "of")), &each.call))
            *LIST_PUSH(arena, &answers) = each;
    }
    return answers;
}
