/* Every function that turns records into facts.
 *
 * Each sees each record of the session once, in order, and may use only that record, earlier ones
 * and facts: no clock, disk or policy. A record's body may have been erased. Folds run inside the
 * tool hooks, so each returns at once from a kind that is not its own. `scratch` is emptied after
 * each record. Raise FOLDS_VERSION when one changes what it notes. */
#ifndef OBSERVER_FOLDS_H
#define OBSERVER_FOLDS_H

#include "observer/session.h"

enum { FOLDS_VERSION = 4 };

typedef void Fold(Session *session, Arena *scratch, const Record *record);

Fold calls_fold;       /* calls, their results, and the files that they wrote */
Fold folders_fold;     /* where the session works */
Fold approvals_fold;   /* tickets, approvals and denials */
Fold deliveries_fold;  /* events that a host may deliver twice */
Fold ingest_fold;      /* transcript positions, entries and agents */
Fold values_fold;      /* observed values */
Fold closing_fold;     /* test runs, commits, pushes and edits */
Fold credentials_fold; /* the secrets that were redacted */
Fold changes_fold;     /* where calls are kept, and lost work that the user has not heard of */
Fold claims_fold;      /* intents, claims and repair attempts */

#endif
