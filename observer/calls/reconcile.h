/* Holding what ran against what the gate saw. Each flag is raised at most once for a call. */
#ifndef OBSERVER_CALLS_RECONCILE_H
#define OBSERVER_CALLS_RECONCILE_H

#include "hosts/transcript.h"
#include "observer/session.h"

/* For a `result` that a hook has just appended: flags a call that ran though it was blocked, or
 * with another input than the gate saw. */
void reconcile_result(Session *session, Arena *arena, const Record *result);

/* Fills in a `flag` draft for a call that the transcript shows to have run, if it should not have.
 * These return whether they did. */
bool reconcile_run(Session *session, const Record *call, Draft *flag);
/* The same if the transcript's input for a call is not the one that the gate saw. */
bool reconcile_input(Session *session, const Record *call, const ToolCall *asked, Draft *flag);
/* The same for a call that the host says it rewrote, where no hook reported the new input. */
bool reconcile_rewrite(Session *session, const Record *call, Draft *flag);

#endif
