/* Ingest in the stop, subagent and session hooks. */
#ifndef HOOKS_TRANSCRIPTS_H
#define HOOKS_TRANSCRIPTS_H

#include "hooks/run.h"

/* Records what the event's transcripts have gained, before the event's own record is written. The
 * session is not open, on entry or on return. A large backlog sets run->wants_worker instead. */
bool transcripts_catch_up(HookRun *run, Error *error);
/* Says in the session's `end` record which of them are still unread. The session is open. */
void transcripts_describe_unread(HookRun *run, Draft *end);
/* Asks for the worker if something was left for it to read, or is still to be written. */
void transcripts_leave_backlog(HookRun *run);

#endif
