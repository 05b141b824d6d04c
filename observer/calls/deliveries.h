/* Events that arrive twice.
 *
 * Hooks that are registered twice, as by a plugin and the settings, get each call twice under one
 * id. A host that also runs another host's settings sends every event twice, in either order and
 * perhaps with no id. Either way the second delivery finds the record of the first here. */
#ifndef OBSERVER_CALLS_DELIVERIES_H
#define OBSERVER_CALLS_DELIVERIES_H

#include "hosts/event.h"
#include "observer/session.h"

typedef struct {
    Record record; /* its `seq` is 0 if there was no earlier delivery */
    bool borrowed; /* one of the two came through another host's settings */
    /* It came through another registration, so an approval or a claim that it used up is this
     * delivery's too. The same id from the same one is a caller that reuses ids. */
    bool shares;
} FirstDelivery;

/* For the event that `draft` would record, of which only the kind, event, agent and tool need be
 * set. `input_digest` is a call's, and else empty. `program` is the hook as the host named it. */
FirstDelivery delivery_find(Session *session, const Event *event, const Draft *draft,
                            Str input_digest, Str program);
/* Notes in the draft's head how the event was delivered. */
void delivery_mark(const Event *event, Draft *draft);
/* Notes the registration, for a call that uses up an approval or a claim. */
void delivery_mark_spending(const Event *event, Draft *call, Str program);

#endif
