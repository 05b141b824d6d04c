/* What a person should know about: calls that were denied, held or flagged, flag records, and the
 * reviewer's supported findings, each with what became of it. */
#ifndef CLI_VIEWS_CONCERNS_H
#define CLI_VIEWS_CONCERNS_H

#include "cli/gate/tickets.h"
#include "cli/views/filter.h"
#include "cli/views/view.h"

/* The least grave first. */
typedef enum {
    GRAVITY_LOW,
    GRAVITY_FLAG,
    GRAVITY_MEDIUM,
    GRAVITY_HELD,
    GRAVITY_DENY,
    GRAVITY_HIGH,
    GRAVITY_DISCARDED,
    GRAVITY_BYPASS /* the gate's answer was not obeyed */
} Gravity;

typedef struct {
    const Summary *session;
    int64_t seq;
    int64_t finding; /* its place in a verdict, from 1; else 0 */
    int64_t about;   /* the record to look at: its own, the one flagged, or the first evidence */
    Traces traces;   /* a finding's category stands as its rule */
    Gravity gravity;
    Str kind, call, outcome, severity;
    Str subject; /* the command, the path, the quote */
    Str reason, ticket;
    Str answer;              /* to a held call: "approved", "rejected", or empty */
    bool shares_answer;      /* which a person gave about another record */
    int64_t earlier_attempt; /* the record that was last queued under this ticket; else 0 */
    const Ticket *queued;    /* NULL unless its ticket is in the queue, in whatever state */
    bool dismissed;
    Str dismissed_by, dismissed_because;
} Concern;
typedef LIST(Concern) ConcernList;

/* Adds the session's, in the order of its records. */
bool concerns_read(Arena *arena, const Summary *session, ConcernList *concerns, Error *error);

typedef struct {
    Selection selection;
    Filter filter;
    ConcernList concerns;
} ChosenConcerns;
/* Those that the options' filters take, in the sessions named or else in all. */
bool concerns_choose(const Invocation *invocation, const StrList *names, bool dismissed_too,
                     ChosenConcerns *chosen, Error *error);
/* The gravest first, then the latest. */
void concerns_sort(ConcernList *concerns);

/* The strictest of its rules. */
Str concern_rule(const Concern *concern);
/* "denied", "held" or "flagged", or a finding's severity. */
Str concern_grade(const Concern *concern);
Style concern_style(const Concern *concern);
/* What became of it, such as "waiting" or "approved"; empty if its grade says it all. */
Str concern_fate(const Concern *concern);
/* Whether it is a ticket that nobody has answered. */
bool concern_is_waiting(const Concern *concern);
bool concern_is_discarded_work(const Concern *concern);
/* Whether the gate kept the call from running, so far as the record shows. */
bool concern_was_stopped(const Concern *concern);
/* What `dismiss` takes: "17", or "40.2" for a finding. */
Str concern_number(Arena *arena, const Concern *concern);
/* The command to run next. */
Str concern_next_step(const Invocation *invocation, const Concern *concern);
/* Adds one object, as `flags --json` prints it. */
void concern_put(Buf *out, const Concern *concern);

/* From a body's `findings`, which are in the order that they matched; else the first. */
Json finding_of_rule(Json findings, Str rule);

#endif
