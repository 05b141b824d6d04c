/* A numbered list of facts, so that a reader can walk back over one kind of record without
 * reading the others. `name` is a fact purpose. */
#ifndef OBSERVER_TRAIL_H
#define OBSERVER_TRAIL_H

#include "observer/session.h"

/* For folds only. */
void trail_add(Session *session, const char *name, Fact fact);
int64_t trail_length(Session *session, const char *name);
/* Positions count from 0. */
bool trail_at(Session *session, const char *name, int64_t position, Fact *fact);

#endif
