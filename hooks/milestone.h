/* Events between tool calls, at which the transcript is read before the event is recorded. */
#ifndef HOOKS_MILESTONE_H
#define HOOKS_MILESTONE_H

#include "hooks/run.h"

/* Catches up with the transcripts, calls `record` with the session open, and commits. Trouble with
 * a transcript is reported, but only after the event itself is on the record. */
bool milestone_record(HookRun *run, void (*record)(HookRun *), Sealing sealing, Error *error);
/* A `session` draft with the branch, HEAD, cause, last message and transcript. */
Draft milestone_draft(const HookRun *run, const char *event);

#endif
