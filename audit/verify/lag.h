/* How long records waited for an anchor, and whether seals are dated as their place allows.
 *
 * A record's lag runs from when it was recorded to when the first anchor that covers it was stored.
 * For a record that no anchor covers yet, it runs to the present. */
#ifndef AUDIT_VERIFY_LAG_H
#define AUDIT_VERIFY_LAG_H

#include "audit/sign/anchors.h"
#include "audit/verify/seal_table.h"

/* A signed anchor of the log. */
typedef struct {
    int64_t size, time_ms;
    Witness witness;
    bool compared; /* with the seals; a bundle's proof does not reach every anchor */
} Cover;

typedef LIST(Cover) CoverList;

typedef struct {
    int64_t first_anchor_ms; /* of the first record; 0 if no anchor covers that */
    Witness first_witness;
    int64_t lag_ms;  /* the longest */
    Witness witness; /* the weakest behind any of the lags */
    bool waiting;    /* some record has no anchor yet */

    int64_t unproven;  /* seals whose first anchor could not be compared */
    int64_t misdated;  /* seals dated before an anchor that came before them in the log */
    int64_t backdated; /* the first of those that is also dated before an earlier seal; else 0 */
} Timing;

typedef struct Timeline Timeline;

/* With `vouched_only`, a time that is only the writer's word ends no lag. It sorts `covers`. */
Timeline *timeline_new(Arena *arena, CoverList *covers, bool vouched_only);
Timing timeline_measure(const Timeline *timeline, const Batches *batches, SealList seals);

/* Makes `total`, which starts as zeros, the worst of it and `timing`. */
void timing_add(Timing *total, const Timing *timing);

#endif
