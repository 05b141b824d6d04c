/* Disk space that a home sets aside, so that `erase` and `prune` have room to work on a full disk.
 * It is a file that holds nothing, and any trouble with it is let be. */
#ifndef LEDGER_RESERVE_H
#define LEDGER_RESERVE_H

#include "ledger/home.h"

/* Enough for a copy of a small ledger, or of a large one's heads, and for the records about it. */
int64_t reserve_needed(int64_t ledger_bytes, int64_t records);
void reserve_at_least(Home *home, int64_t bytes);
/* Frees the space until reserve_restore(), which takes the number of bytes that this returns. */
int64_t reserve_release(Home *home);
void reserve_restore(Home *home, int64_t bytes);

#endif
