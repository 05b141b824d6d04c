/* Closing claims in the stop hook. */
#ifndef HOOKS_CLOSING_H
#define HOOKS_CLOSING_H

#include "hooks/run.h"

/* Compares the last message with the record, appends any flag, and may send the agent back through
 * run->reply. The session is open, and the caller commits. */
void closing_check(HookRun *run);

#endif
