/* A call that needs a person: approved already, asked about now, or queued. */
#ifndef HOOKS_HOLD_H
#define HOOKS_HOLD_H

#include "hooks/gate.h"

/* Whether a held call goes to the host's prompt, and not to the queue. */
bool hold_may_ask(const HookRun *run);
/* Sets the gate's outcome and the reply, and adds the ticket or the approval to the record.
 * Returns the ticket if it is a new one, else the empty string. */
Str hold_settle(Gate *gate, const Finding *finding, Draft *call);
/* Says that a ticket is waiting, or with none that a prompt is, once that is on the disk. */
void hold_notify(const Gate *gate, const Finding *finding, Str ticket);

#endif
