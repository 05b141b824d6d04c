/* Calls that never got their result, as when the agent was killed in the middle of one. */
#ifndef CLI_KEEP_LATE_H
#define CLI_KEEP_LATE_H

#include "keep/store.h"
#include "ledger/home.h"

/* Records what has changed since such calls of the session began. A person may have been at work
 * meanwhile, so those changes are marked as unsure. */
bool late_changes_record(Home *home, Kept *kept, Str session, Error *error);

#endif
