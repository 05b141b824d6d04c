/* Events that arrive twice. Copilot and Cursor run Claude Code's hook settings as well as their
 * own, in either order, so with both installed each event has a twin. */
#ifndef OBSERVER_CALLS_TWINS_H
#define OBSERVER_CALLS_TWINS_H

#include "hosts/event.h"
#include "observer/session.h"

/* Whether the event that `draft` would record has been recorded already, as *earlier. Only the
 * draft's kind, event, agent and tool need be set. `input_digest` is a call's, and else empty. */
bool twin_find(Session *session, const Event *event, const Draft *draft, Str input_digest,
               Record *earlier);
/* Notes in the draft's head how the event was delivered. */
void twin_mark(const Event *event, Draft *draft);

#endif
