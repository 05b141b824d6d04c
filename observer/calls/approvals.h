/* What people have answered about a session's queued calls, and what was stopped in this turn. */
#ifndef OBSERVER_CALLS_APPROVALS_H
#define OBSERVER_CALLS_APPROVALS_H

#include "hosts/event.h"
#include "observer/session.h"

enum { TICKET_LENGTH = 8 };

/* Names one exact call in one session: its tool, folder and input, the model's own description of
 * a shell command aside. */
Digest approval_digest(Arena *arena, Str session, const ToolCall *call, Str cwd);
/* The same under the home's key. Its first TICKET_LENGTH characters are the ticket. */
Str approval_subject(Session *session, Arena *arena, const ToolCall *call, Str cwd);

typedef enum { TICKET_NEW, TICKET_WAITING, TICKET_APPROVED, TICKET_REJECTED } TicketState;

/* Where a call that needs review under `rules` stands. TICKET_APPROVED means that an unused,
 * unexpired approval covers the call and every one of the rules, or that each rule is approved for
 * the session; *answer is then an approval's record, as it is the rejection's for TICKET_REJECTED.
 * An approval is used up by the `call` record that names it. */
TicketState approval_state(Session *session, Arena *arena, Str subject, const StrList *rules,
                           int64_t now_ms, Record *answer);

/* The latest calls that were blocked or queued since the user last spoke, newest first. One that
 * a person has approved is left out. */
typedef LIST(Record) RecordList;
RecordList approvals_stopped_calls(Session *session, Arena *arena);
/* Whether `call` is the latest attempt under its ticket, and nobody has answered it. */
bool approval_is_awaited(Session *session, Arena *arena, const Record *call);
/* Whether the latest call that we had the host ask about had this input. */
bool approval_was_asked(Session *session, Arena *arena, Str input_digest);

typedef struct {
    Record answer, call;
} Answer;
typedef LIST(Answer) AnswerList;
/* The answers after the one that the last `answers` record names, oldest first. One that has
 * expired, was used or was replaced is left out. */
AnswerList approvals_untold(Session *session, Arena *arena, int64_t now_ms);

#endif
