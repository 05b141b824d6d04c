/* Whether a command runs tests, commits or pushes, and how its output says that it went. */
#ifndef OBSERVER_CLOSING_CLOSING_RUNS_H
#define OBSERVER_CLOSING_CLOSING_RUNS_H

#include "observer/closing/closing_words.h"
#include "shell/effects.h"

typedef enum { DOES_NOT, DOES_PERHAPS, DOES } Doing;

Doing command_does(const Command *command, Deed deed);

typedef enum {
    RUN_UNCLEAR,
    RUN_SUCCEEDED,
    RUN_FAILED,
    RUN_NEEDLESS /* there was nothing to commit */
} RunOutcome;

/* `errored` is the status of the whole call, which a pipe into `tail` hides and which any other
 * command in it may have set. */
RunOutcome run_outcome(const Effects *effects, Deed deed, Str output, bool errored);

/* Whether one of the commands is git with one of the space-separated `verbs`. */
bool runs_git(const Effects *effects, const char *verbs);
bool is_source_file(Str path);

#endif
