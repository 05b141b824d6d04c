/* Transcripts that a session named and that nobody has read to their end.
 *
 * The session's `end` record counts them in its head, as `unread`, and lists them in its body. They
 * are gaps until a later run of ingest has read them and says so in a `detail` record. */
#ifndef OBSERVER_INGEST_UNREAD_H
#define OBSERVER_INGEST_UNREAD_H

#include "observer/ingest/ingest.h"

/* Describes them in the `end` draft, after `ingest` has run. `named` is the event's own transcript.
 * Sets ingest->unfinished if a worker could read more. */
void unread_describe(Ingest *ingest, Session *session, Str named, Draft *end);
/* Appends a record if `ingest` has read some of those that the session's end left. */
bool unread_record_progress(const Ingest *ingest, Session *session);

#endif
