/* Shortening a body that is too long to store. */
#ifndef LEDGER_CUT_H
#define LEDGER_CUT_H

#include "base/hash.h"
#include "base/json/json_write.h"

/* A string of which a body holds only the start, though more than any limit keeps. */
typedef struct {
    size_t at; /* where in the body it starts, or a place inside a string that has swallowed it */
    size_t bytes;
    DigestHex sha256;
} PartialString;

typedef LIST(PartialString) PartialStrings; /* in order */

/* A copy of the object with every string cut to `limit` bytes, and a member `cut` that gives the
 * full length and digest of each. Under a small limit, a member that is large through its sheer
 * number of values is first turned into a string, so a small enough limit shrinks any body. */
Buf body_cut(Arena *arena, Json body, const PartialStrings *partial, size_t limit);

#endif
