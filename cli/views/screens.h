/* The two screens of `status`. */
#ifndef CLI_VIEWS_SCREENS_H
#define CLI_VIEWS_SCREENS_H

#include "audit/verify/verify.h"
#include "cli/views/recap.h"

typedef struct {
    Recap recap;
    ChainCheck check;
} RunStatus;
typedef LIST(RunStatus) RunStatusList;

/* One run, in about 24 lines. */
void screen_of_run(const Invocation *invocation, const RunStatus *run);
/* A row for each run, in the order given, and then what needs a look. `deleted` tells of runs that
 * are gone, or is empty. */
void screen_of_runs(const Invocation *invocation, const RunStatusList *runs, Str deleted);

/* What both screens list under "Needs a look". */
typedef struct {
    Str label, text;
    Style style;
    Str next_step;
} Look;
typedef LIST(Look) LookList;
/* The gravest first. A concern that was repeated is one item. */
LookList looks_of(const Invocation *invocation, const RunStatus *run);

/* To the first of the concerns that are alike, and their number. */
Map concerns_alike(Arena *arena, const ConcernList *concerns);
/* The command, the path, or a reviewer's explanation. */
Str concern_gist(const Concern *concern);

#endif
