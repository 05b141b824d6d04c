#include "hooks/answers.h"

#include "base/system/clock.h"
#include "base/text/text.h"
#include "hooks/gate.h"
#include "hooks/notify.h"
#include "ledger/excerpt.h"
#include "observer/calls/approvals.h"

/* Hosts cut a hook's context at about 10,000 characters. What does not fit is told next time. */
enum { LONGEST_INPUT = 3000, LONGEST_TELLING = 5000, LONGEST_SUBJECT = 100 };

static Str ticket_of(Arena *arena, const Record *call)
{
    return json_get_string(arena, record_body(call), "ticket");
}

static Str subject_of(Arena *arena, const Record *call)
{
    return text_line(arena, excerpt_summary(arena, call), LONGEST_SUBJECT);
}

static void add_call(Buf *out, const Record *call)
{
    enum { INPUT, HOST_TOOL, CWD, REDACTED, CUT, FIELDS };
    Arena *arena = out->arena;
    Json field[FIELDS];
    json_pick(record_body(call), "input host_tool cwd redacted cut", field);
    Str tool = json_exists(field[HOST_TOOL]) ? json_string(arena, field[HOST_TOOL]) : call->tool;
    buf_format(out, " Send the %s call again from the folder %.*s",
               text_line(arena, tool, LONGEST_SUBJECT).ptr, STR_ARG(json_source(field[CWD])));
    if (json_exists(field[REDACTED]) || json_exists(field[CUT]) || field[INPUT].len > LONGEST_INPUT)
        buf_format(out, ", exactly as you sent it before. It began: %s",
                   subject_of(arena, call).ptr);
    else
        buf_format(out, ", with exactly this input: %.*s", STR_ARG(json_source(field[INPUT])));
}

static void add_answer(Buf *out, const Answer *each)
{
    Arena *arena = out->arena;
    bool approves = str_is(each->answer.event, "approve");
    Str note = json_get_string(arena, record_body(&each->answer), "reason");
    buf_format(out, "%shooktally: a person %s ticket %.*s%s%s", out->len ? "\n" : "",
               approves ? "approved" : "rejected", STR_ARG(ticket_of(arena, &each->call)),
               note.len ? ": " : ".", gate_sentence(arena, note).ptr);
    if (!approves) {
        buf_format(out, " Do not send that call again, or try it another way. It was: %s",
                   subject_of(arena, &each->call).ptr);
        return;
    }
    if (json_is(record_head(&each->answer, "scope"), "rule"))
        buf_add(out, STR(" Other calls that were held for the same reason may run too."));
    add_call(out, &each->call);
}

void answers_tell_agent(HookRun *run)
{
    if (!reply_carries_context(&run->event) || !str_in(run->event.agent, "main unknown"))
        return;
    AnswerList answers = approvals_untold(run->session, run->arena, clock_now_ms());
    Buf text = buf_new(run->arena);
    size_t told = 0;
    while (told < answers.count && text.len < LONGEST_TELLING)
        add_answer(&text, &answers.items[told++]);
    if (told == 0)
        return;
    Draft draft = hook_draft(run, KIND_DETAIL, "answers");
    json_put_int(&draft.head, "of", answers.items[told - 1].answer.seq);
    session_append(run->session, &draft);
    reply_tell_agent(run, buf_str(&text));
}

void answers_ask_user(HookRun *run)
{
    Arena *arena = run->arena;
    RecordList stopped = approvals_stopped_calls(run->session, arena);
    Buf tickets = buf_new(arena);
    for (size_t i = stopped.count; i-- > 0;) {
        const Record *call = &stopped.items[i];
        /* The agent puts a claim right by itself, which closes the ticket. */
        if (approval_is_awaited(run->session, arena, call) &&
            !json_is_true(record_head(call, "claim_failed")))
            buf_format(&tickets, "%s%.*s (%s)", tickets.len ? ", " : "",
                       STR_ARG(ticket_of(arena, call)), subject_of(arena, call).ptr);
    }
    if (tickets.len == 0)
        return;
    Str line = arena_format(arena, "Waiting for your answer: %s", buf_str(&tickets).ptr);
    reply_tell_user(
        run, arena_format(arena, "hooktally: %s. Run `hooktally queue` in a terminal.", line.ptr));
    notify_desktop(run, line);
}
