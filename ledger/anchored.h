/* What a home remembers of its anchors, in anchors/. A hook may read this.
 *
 * None of it is evidence. Losing it means that an anchor is sent again, and that a bundle of an old
 * session may need --all-seals. */
#ifndef LEDGER_ANCHORED_H
#define LEDGER_ANCHORED_H

#include "base/json/json.h"
#include "ledger/home.h"

#define ANCHORS_FOLDER "anchors"

/* Whether `where` is a plain path, and not "scheme:…" or "host:…". */
bool anchor_is_path(Str where);
/* A place as a policy gives it. A worker runs in no particular folder, so a relative path means one
 * in the user's home. */
Str anchor_place(Arena *arena, Str where);
/* Each of `audit.anchor` once. `audit` is the policy's section of that name. */
StrList anchor_places(Arena *arena, Json audit);
int64_t anchor_interval_ms(Json audit);

typedef struct {
    int64_t size, written_ms; /* of the last success */
    Str failure;              /* of the last try, if it failed */
    int64_t unlisted;         /* anchors up to this size were sent before sizes were listed */
} AnchorState;

AnchorState anchor_state_read(Arena *arena, const Home *home, Str where);
void anchor_state_write(Arena *arena, const Home *home, Str where, AnchorState state);

/* Lists a size before it is sent, since a put that seems to fail may land, and again once stored.
 */
void anchor_list_size(Arena *arena, const Home *home, Str where, int64_t size, bool stored);
/* Sets wanted[size] for each size that may be some store's first anchor over a line that `lines`
 * marks, or its last anchor before one. Both arrays have the places 0 to `count`. */
void anchor_sizes_near(const Home *home, const bool *lines, int64_t count, bool *wanted);

/* The number of lines in seals.jsonl. */
int64_t seals_count(Arena *arena, const Home *home);
/* When the first seal past the anchor was made, if that is over two intervals ago; else 0. */
int64_t anchor_late_since_ms(Arena *arena, const Home *home, Json audit, AnchorState state);

#define OUTBOX_FOLDER "outbox"
/* How many bundles wait to be sent, if the last try failed, and why; else 0. */
int64_t outbox_stuck(Arena *arena, const Home *home, Str *failure);

/* Whether any of the policy's anchors is late or failed its last try, or its bundles are stuck. */
bool anchoring_is_overdue(Arena *arena, const Home *home, Json audit);

#endif
