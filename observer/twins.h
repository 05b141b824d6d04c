/* Events that arrive twice. Copilot and Cursor run Claude Code's hook settings as well as their
 * own, in either order, so with both installed each event has a twin. */
#ifndef OBSERVER_TWINS_H
#define OBSERVER_TWINS_H

#include "hosts/event.h"
#include "observer/session.h"

/* Whether the event that `draft` would record has been recorded already, as *earlier. For a call,
 * only the draft's kind, agent and tool need be set. */
bool twin_find(Session *session, const Event *event, const Draft *draft, Record *earlier);
/* Notes in the draft's head how the event was delivered. */
void twin_mark(const Event *event, Draft *draft);

#endif
