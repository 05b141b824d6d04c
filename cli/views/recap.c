#include "cli/views/recap.h"

#include <inttypes.h>

#include "base/text/text.h"
#include "cli/terminal/words.h"
#include "ledger/excerpt.h"

static const struct {
    const char *name, *label;
} kinds[] = {
    [SETBACK_CUT_SHORT] = {"cut-short", "interrupted"},
    [SETBACK_TESTS] = {"tests", "tests failed"},
    [SETBACK_STUCK] = {"failing", "kept failing"},
    [SETBACK_TICKET] = {"ticket", "ticket"},
    [SETBACK_WAITING] = {"waiting", "waiting"},
    [SETBACK_DIED] = {"died", "died"},
    [SETBACK_FAILED] = {"failed", "failed"},
};

/* How the last turn ended, in words. */
typedef struct {
    Arena *arena;
    Recap *recap;
    Buf last_words, last_call;
    Str detail; /* from the record that gave the run its ending */
    bool closed_mid_turn;
} Closing;

static void replace(Buf *kept, Str text)
{
    if (str_trim(text).len == 0)
        return;
    kept->len = 0;
    buf_add(kept, utf8_take(str_trim(text), EXCERPT_SUMMARY_LIMIT));
}

static void take_ending(Closing *closing, const Record *record, Arena *scratch)
{
    Json body = record_body(record);
    Str detail = json_exists(json_get(body, "input"))
                     ? excerpt_subject(scratch, record->tool, json_get(body, "input"))
                     : json_get_string(scratch, body, "text");
    closing->detail = arena_copy(closing->arena, utf8_take(detail, EXCERPT_SUMMARY_LIMIT));
    closing->closed_mid_turn =
        str_is(record->event, "end") && !str_is(record->source, "transcript");
    if (closing->recap->ending == ENDING_FAILED)
        closing->recap->cause = arena_copy(closing->arena, json_get_string(scratch, body, "cause"));
}

static void take_record(void *context, const Record *record, Arena *scratch)
{
    Closing *closing = context;
    if (record->seq == closing->recap->session->numbers.turn.seq)
        take_ending(closing, record, scratch);
    if (record_is(record, KIND_CALL) && closing->recap->ending != ENDING_FINISHED) {
        replace(&closing->last_call, excerpt_summary(scratch, record));
    } else if (record_is(record, KIND_MESSAGE | KIND_SESSION) &&
               str_in(record->event, "text stop") && str_in(record->agent, "main unknown")) {
        replace(&closing->last_words, json_get_string(scratch, record_body(record), "text"));
    }
}

static void add_setback(Arena *arena, Recap *recap, SetbackKind kind, int64_t seq, Str text)
{
    *LIST_PUSH(arena, &recap->setbacks) = (Setback){kind, seq, text, NULL};
}

static Str after_last_call(const Closing *closing, const char *what)
{
    Str call = view_relative(closing->recap->session, buf_str(&closing->last_call));
    return arena_format(closing->arena, "%s%s%.*s", what, call.len ? "; last call: " : "",
                        STR_ARG(call));
}

static void add_ending(Arena *arena, Recap *recap, const Closing *closing)
{
    int64_t seq = recap->session->numbers.turn.seq;
    Str why = closing->detail.len ? closing->detail : recap->cause;
    if (recap->ending == ENDING_FAILED)
        add_setback(arena, recap, SETBACK_FAILED, seq, why.len ? why : STR("the host gave up"));
    else if (recap->ending == ENDING_DIED)
        add_setback(arena, recap, SETBACK_DIED, seq,
                    after_last_call(closing, "it fell silent in the middle of a turn"));
    else if (recap->ending == ENDING_WAITING)
        add_setback(arena, recap, SETBACK_WAITING, seq,
                    arena_format(arena, "at the host's prompt: %.*s", STR_ARG(closing->detail)));
}

static void add_ticket(Arena *arena, Recap *recap, const Concern *concern)
{
    const Ticket *ticket = concern->queued;
    if (!concern_is_waiting(concern) || ticket->call.seq != concern->seq)
        return;
    Str what = view_relative(recap->session, ticket->what);
    *LIST_PUSH(arena, &recap->setbacks) = (Setback){
        SETBACK_TICKET, concern->seq,
        arena_format(arena, "%.*s  %.*s", STR_ARG(ticket->ticket), STR_ARG(what)), ticket};
    recap->tickets++;
}

static void add_commands(Arena *arena, Recap *recap)
{
    const CommandResults *commands = &recap->commands;
    bool tests_named = false;
    /* A run that is still at work may yet put them right. */
    if (recap->ending == ENDING_RUNNING && commands->stuck.count == 0)
        return;
    for (size_t i = 0; i < commands->stuck.count; i++) {
        const StuckCommand *stuck = &commands->stuck.items[i];
        add_setback(arena, recap, SETBACK_STUCK, stuck->seq,
                    arena_format(arena, "%s: %s", words_count(arena, stuck->failures, "time").ptr,
                                 stuck->command.ptr));
        tests_named |= stuck->seq == commands->tests.seq;
    }
    if (commands->tests.seq && !commands->tests.passed && !tests_named)
        add_setback(arena, recap, SETBACK_TESTS, commands->tests.seq, commands->tests.command);
}

static void sort_concerns(Arena *arena, Recap *recap)
{
    concerns_sort(&recap->concerns);
    for (size_t i = 0; i < recap->concerns.count; i++) {
        const Concern *concern = &recap->concerns.items[i];
        ConcernList *list = concern_was_stopped(concern) ? &recap->stopped : &recap->noted;
        bool restored = concern_is_discarded_work(concern) &&
                        recap->changed.basis == BASIS_OBSERVED && recap->changed.discarded == 0;
        if (!concern->dismissed && !restored &&
            (list == &recap->stopped || concern->answer.len == 0))
            *LIST_PUSH(arena, list) = *concern;
    }
}

bool recap_read(Arena *arena, const Summary *session, Recap *recap, Error *error)
{
    *recap = (Recap){.session = session,
                     .ending = summary_ending(session),
                     .spending = spending_of(arena, session->usage)};
    Closing closing = {arena, recap, .last_words = buf_new(arena), .last_call = buf_new(arena)};
    if (!view_records(&session->stored, take_record, &closing, error) ||
        !story_read(arena, session, &recap->story, error) ||
        !changed_read(arena, session, &recap->story, &recap->changed, error) ||
        !commands_read(arena, session, &recap->commands, error) ||
        !concerns_read(arena, session, &recap->concerns, error))
        return false;
    recap->last_words = buf_str(&closing.last_words);
    sort_concerns(arena, recap);
    add_ending(arena, recap, &closing);
    for (size_t i = 0; i < recap->concerns.count; i++)
        add_ticket(arena, recap, &recap->concerns.items[i]);
    add_commands(arena, recap);
    if (closing.closed_mid_turn && recap->ending == ENDING_INTERRUPTED)
        add_setback(arena, recap, SETBACK_CUT_SHORT, session->numbers.turn.seq,
                    after_last_call(&closing, "it was closed in the middle of a turn"));
    return true;
}

int recap_gravity(const Recap *recap)
{
    enum {
        CALM,
        RUNNING,
        STOPPED,
        NOTED,
        INTERRUPTED,
        SETBACKS,
        LOSS = SETBACKS + COUNT_OF(kinds)
    };
    if (recap->noted.count && recap->noted.items[0].gravity >= GRAVITY_HIGH)
        return LOSS;
    if (recap->setbacks.count)
        return SETBACKS + (int)recap->setbacks.items[0].kind;
    return recap->ending == ENDING_INTERRUPTED ? INTERRUPTED
           : recap->noted.count                ? NOTED
           : recap->stopped.count              ? STOPPED
           : recap->ending == ENDING_RUNNING   ? RUNNING
                                               : CALM;
}

Str setback_label(const Setback *setback)
{
    return str_from(kinds[setback->kind].label);
}

Style setback_style(const Setback *setback)
{
    return setback->kind >= SETBACK_DIED     ? STYLE_BAD
           : setback->kind >= SETBACK_TICKET ? STYLE_HELD
                                             : STYLE_FLAG;
}

Str setback_next_step(const Invocation *invocation, const Recap *recap, const Setback *setback)
{
    Arena *arena = invocation->arena;
    if (setback->ticket && view_is_at_home(invocation, recap->session))
        return ticket_command(arena, setback->ticket);
    return view_command(invocation, "log", recap->session,
                        arena_format(arena, "--around %" PRId64, setback->seq));
}

void recap_put(Buf *out, const Recap *recap)
{
    view_put_summary(out, recap->session);
    json_put_some(out, "cause", recap->cause);
    json_put_some(out, "last_words", recap->last_words);
    changed_put(out, &recap->changed);
    story_put_commits(out, &recap->story);
    commands_put(out, &recap->commands);
    json_open_array(out, "tickets");
    for (size_t i = 0; i < recap->setbacks.count; i++)
        if (recap->setbacks.items[i].ticket)
            ticket_put(out, recap->setbacks.items[i].ticket);
    json_close_array(out);
    json_open_array(out, "setbacks");
    for (size_t i = 0; i < recap->setbacks.count; i++) {
        const Setback *setback = &recap->setbacks.items[i];
        json_open_object(out, NULL);
        json_put_text(out, "kind", kinds[setback->kind].name);
        json_put_str(out, "label", setback_label(setback));
        json_put_str(out, "text", setback->text);
        json_put_int(out, "seq", setback->seq);
        json_close_object(out);
    }
    json_close_array(out);
}
