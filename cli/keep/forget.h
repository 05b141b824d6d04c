/* How `erase` and `prune` reach the kept copies. Copies go before the bodies that name them, so
 * running the command again after a crash still finds them. */
#ifndef CLI_KEEP_FORGET_H
#define CLI_KEEP_FORGET_H

#include "audit/bundle/erase.h"
#include "keep/trim.h"

/* These give the digests of copies that exist, as trim_copies() takes them. */

/* Those of the planned `change` records, and of the planned calls' changes. */
Map forget_find_planned(Kept *kept, const ErasePlanList *plans);
Map forget_find_holding(Kept *kept, Str value);

/* Removes the copies of pruned sessions, but for those that have been of use since. */
void forget_pruned(const Home *home, const ErasePlanList *plans);

#endif
