/* Removing kept copies. It needs no free space, and may be cut short at any point. */
#ifndef KEEP_TRIM_H
#define KEEP_TRIM_H

#include "keep/store.h"

typedef struct {
    int64_t copies, bytes;
    int64_t left;  /* bytes of copies, after trim_store() */
    bool finished; /* the store's deadline did not pass first */
} Trimmed;

/* Removes what is past `keep.max_age`, and then the oldest until `needed` more bytes fit in
 * `keep.max_size`. Lost work goes last. The copy of a file that is still in a worktree stays, for
 * as long as agents work there. */
Trimmed trim_store(Kept *kept, int64_t needed, bool dry_run);
/* Whether it is time to look for copies that are past their age. */
bool trim_is_due(Kept *kept);

/* Removes the copies with these digests, which are the map's keys, as bytes. With
 * `unused_since_ms`, it spares those that a worktree has or that were of use after that time. With
 * 0 it spares none, and a file that is still there is copied again at the next scan. */
Trimmed trim_copies(Kept *kept, const Map *digests, int64_t unused_since_ms);

#endif
