/* The project that an event falls under, and that project's policy. */
#ifndef HOOKS_PROJECT_H
#define HOOKS_PROJECT_H

#include "hooks/run.h"

/* Sets the World and the policy by what the event itself says. */
void project_assume(HookRun *run);
/* With the session open: corrects both by what it remembers, and records a folder that is new. */
void project_recall(HookRun *run);

#endif
