/* Adding to the store, and taking from it. */
#ifndef KEEP_COPIES_H
#define KEEP_COPIES_H

#include "keep/look.h"
#include "keep/store.h"

/* Keeps what `look` has just read, and says whether it could. `writer` names a lock that the
 * caller holds: a copy is written under that name first, so a kill leaves one stray file at most.
 */
Custody copies_add(Kept *kept, const Look *look, Str writer);
bool copies_add_text(Kept *kept, Str text, Str writer);
bool copies_have_room(Kept *kept, int64_t size);
/* Holds the large file at `path` by a hard link. */
bool copies_hold(Kept *kept, Beneath *beneath, Str path, const FileVersion *version);
/* Waits until the copy is on the disk. False if there is none. */
bool copies_sync(Kept *kept, const FileVersion *version);
/* Starts the copy's age anew. */
void copies_touch(Kept *kept, const FileVersion *version);

/* A copy of somebody's lost work is the last to go. It is marked by this bit of its mode. */
enum { COPY_IS_WORK = S_IXUSR };
void copies_mark_work(Kept *kept, const FileVersion *version);
bool copies_are_work(Kept *kept, const FileVersion *version);

/* After adding copies: notes how much the store has grown. */
void copies_settle(Kept *kept);

/* The size of the store, which hooks add to and trimming corrects. */
typedef struct {
    int64_t bytes;
    int64_t trimmed_ms, trim_took_ms;
} KeptSpace;

KeptSpace space_read(Kept *kept);
void space_write(Kept *kept, KeptSpace usage);
/* `keep.max_size`, or less on a disk that is nearly full. */
int64_t space_limit(Kept *kept, int64_t used);
/* What a copy of this size takes on a disk. */
int64_t space_of(int64_t size);

#endif
