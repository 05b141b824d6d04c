/* Keeping work, in the hooks. docs/undo.md says what users can rely on.
 *
 * Each hook looks at the project with the session open, commits its records, and then calls
 * keeping_finish(). So an index never moves past a change that the ledger lacks. Every function
 * here takes a NULL Keeping, which means that there is nothing to do, and none of them can fail. */
#ifndef HOOKS_KEEPING_H
#define HOOKS_KEEPING_H

#include "hooks/run.h"
#include "policy/subject.h"

typedef struct Keeping Keeping;

/* Before the decision: keeps what the call may change, and gives the World the facts that
 * policy/keep.h judges by. */
Keeping *keeping_before_call(HookRun *run, Subject *subject);
/* For a call that may run: notes in its record, the next to be appended, how far it is covered. */
void keeping_open_call(Keeping *keeping, Draft *call);

/* These append `change` records and flags, and add to the reply. */
Keeping *keeping_after_call(HookRun *run);
Keeping *keeping_at_milestone(HookRun *run);

/* With the session closed. What could not be done in time goes on in a detached process. */
void keeping_finish(Keeping *keeping, bool committed);

#endif
