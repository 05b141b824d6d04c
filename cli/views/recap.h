/* What a run did and what a person should do about it: all that `status` and the report open with.
 *
 *     Recap recap;
 *     if (recap_read(arena, summary, &recap, error)) recap_put(out, &recap);
 *
 * Texts are as stored, so not safe for a terminal. Nothing is verified. */
#ifndef CLI_VIEWS_RECAP_H
#define CLI_VIEWS_RECAP_H

#include "cli/views/changed.h"
#include "cli/views/commands.h"
#include "cli/views/concerns.h"
#include "cli/views/spending.h"

/* Something wrong with the run as a whole, which no rule flagged. The least grave first. */
typedef enum {
    SETBACK_CUT_SHORT, /* the session was closed in the middle of a turn */
    SETBACK_TESTS,
    SETBACK_STUCK,
    SETBACK_TICKET,
    SETBACK_WAITING,
    SETBACK_DIED,
    SETBACK_FAILED
} SetbackKind;

typedef struct {
    SetbackKind kind;
    int64_t seq;          /* the record to look at */
    Str text;             /* "6 times: make deploy" */
    const Ticket *ticket; /* for SETBACK_TICKET */
} Setback;

typedef struct {
    const Summary *session;
    Ending ending;
    Str cause;      /* the host's word for why it failed; may be empty */
    Str last_words; /* the main agent's last message; may be empty */
    Spending spending;
    Story story; /* with the commits */
    Changed changed;
    CommandResults commands;
    ConcernList concerns;       /* all of them, the gravest first */
    ConcernList stopped, noted; /* those not dismissed; of the second, not answered or undone */
    int64_t tickets;            /* that are waiting */
    LIST(Setback) setbacks;     /* the gravest first */
} Recap;

bool recap_read(Arena *arena, const Summary *session, Recap *recap, Error *error);
/* Adds the members of `status --json`, but for `stopped`, `needs_a_look` and `verification`. */
void recap_put(Buf *out, const Recap *recap);
/* For putting the worst run first: higher is worse, and 0 is a run that finished untroubled. */
int recap_gravity(const Recap *recap);

/* A word or two: "failed", "ticket", "tests failed". */
Str setback_label(const Setback *setback);
Style setback_style(const Setback *setback);
/* The command to run next. */
Str setback_next_step(const Invocation *invocation, const Recap *recap, const Setback *setback);

#endif
