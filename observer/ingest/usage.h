/* Recording what each of the model's replies used, once.
 *
 * A transcript repeats a reply's counts on several lines, sometimes growing, and a fork repeats
 * them again. A host that states a cost states a running total, which a fork inherits. So a `usage`
 * record holds only what is new under its id, and a reader simply adds the records up. */
#ifndef OBSERVER_INGEST_USAGE_H
#define OBSERVER_INGEST_USAGE_H

#include "observer/ingest/ingest_pass.h"

/* Leaves each reply's counts on its last entry alone, so that most need only one record. */
void usage_keep_latest(Batch *batch);
/* Call it once the entry itself is recorded. */
void usage_record(Pass *pass, const Entry *entry);
/* The part of ingest_fold() that is about these records. */
void usage_fold(Session *session, const Record *record);

#endif
