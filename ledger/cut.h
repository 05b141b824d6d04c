/* Shortening a body that is too long to store.
 *
 * To fit a body into 1 MiB, strings are cut further, and then large arrays and objects lose
 * their ends. `cut` lists the first 200 originals. A value nested 100 deep is stored as a
 * string. */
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

typedef struct {
    size_t string; /* the bytes of any one string */
    size_t member; /* past this many bytes, a member of the body gets no more items */
} CutLimits;

/* A copy of the object within the limits, with a member `cut` that gives the full length and digest
 * of all that was shortened. */
Buf body_cut(Arena *arena, Json body, const PartialStrings *partial, CutLimits limits);
/* The limits to try next, if the body is still too long: first for strings, then for members. */
CutLimits cut_tighter(CutLimits limits);

#endif
