/* Sealing what hooks have left unsealed, so that a checkpoint can cover it. */
#ifndef AUDIT_SIGN_SETTLE_H
#define AUDIT_SIGN_SETTLE_H

#include "audit/verify/source.h"
#include "ledger/home.h"

/* Seals each of the home's sessions that has records past its last seal. A torn tail is repaired on
 * the way; one that has lost sealed records is left as it is, for `verify` to find. */
bool sessions_settle(Home *home, const StoredSessionList *sessions, Error *error);

#endif
