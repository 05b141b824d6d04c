/* How a run ended, or that it has not.
 *
 * The records say where its last turn stood. One that stands in the middle of a turn has died if
 * the host's process is gone. Where we cannot look for the process, because the host does not name
 * it or it ran on another machine, a long silence stands for that. */
#ifndef CLI_VIEWS_ENDING_H
#define CLI_VIEWS_ENDING_H

#include "cli/terminal/terminal.h"
#include "ledger/record.h"

typedef enum {
    ENDING_FINISHED,
    ENDING_RUNNING,
    ENDING_INTERRUPTED, /* by a person, or by closing the session in the middle of a turn */
    ENDING_WAITING,     /* on a prompt of the host's */
    ENDING_DIED,
    ENDING_FAILED /* the host gave up, as on an error of the model's API */
} Ending;

/* What the records so far say. It is cached as bytes, and starts as zeros. */
typedef struct {
    int64_t ending;     /* an Ending, as if the host were alive */
    int64_t seq;        /* of the record that made it so; 0 before the first turn */
    int64_t hooked;     /* 1 once a hook has seen a turn: its transcript is then only a late copy */
    int64_t background; /* 1 while a sub-agent works on after the turn */
    uint64_t waiting_agent, waiting_call; /* hashes; the second is 0 if the prompt names no call */
    int64_t process, process_started, process_namespace; /* the host's; 0 if not told */
} TurnState;

void turn_take(TurnState *turn, const Record *record);
/* `closed` is whether the session has ended, and `ran_here` whether it ran on this machine. */
Ending turn_ending(const TurnState *turn, bool closed, bool ran_here, int64_t last_active_ms);

const char *ending_name(Ending ending);
Style ending_style(Ending ending);

#endif
