/* Between turns: the agent learns how its tickets were answered, and the user that some wait.
 * The session is open. */
#ifndef HOOKS_ANSWERS_H
#define HOOKS_ANSWERS_H

#include "hooks/run.h"

/* At a prompt or a resumption. Each answer is told once, with the exact call to send. */
void answers_tell_agent(HookRun *run);
/* At a stop, if this turn's tickets are still waiting. */
void answers_ask_user(HookRun *run);

#endif
