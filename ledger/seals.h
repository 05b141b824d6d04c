/* seals.jsonl, the home's own chain: seals, and acts that belong to no session. */
#ifndef LEDGER_SEALS_H
#define LEDGER_SEALS_H

#include "ledger/chain.h"

/* Vouches for a session's chain up to `tip`, which must be on the disk already. */
bool seals_add(Home *home, Str session, ChainTip tip, bool closed, Error *error);
/* How many of a session's records the seals vouch for. It reads them all, and checks none. */
int64_t seals_count_for(const Home *home, Str session);
/* Records an act, such as a pause or the trusting of a policy. */
bool seals_record_act(Home *home, Draft *act, Error *error);

#endif
