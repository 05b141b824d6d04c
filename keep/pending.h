/* Scans that go on after their hook has answered. */
#ifndef KEEP_PENDING_H
#define KEEP_PENDING_H

#include "keep/store.h"

/* Says that a call's changes are still to be recorded, until the descriptor is closed. */
int pending_announce(Kept *kept);
/* Waits until none are. False if some still are after `wait_ms`. */
bool pending_wait(Kept *kept, int64_t wait_ms);
/* The lock that lets one such scan run in a tree at a time, or -1. */
int pending_scan_lock(Kept *kept, Str tree_name, int64_t wait_ms);
/* A place among the few that may wait for that lock, to close; -1 if all are taken. Without a
 * limit, scans that wait on a busy machine would make it busier, and more of them would come. */
int pending_join_line(Kept *kept, Str tree_name);

#endif
