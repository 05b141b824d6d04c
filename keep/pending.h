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

#endif
