/* Shortening a body that is too long to store. */
#ifndef LEDGER_CUT_H
#define LEDGER_CUT_H

#include "base/json_write.h"

/* A copy of the object with every string cut to `limit` bytes, and a member `cut` that gives the
 * full length and digest of each. Under a small limit, a member that is large through its sheer
 * number of values is first turned into a string, so a small enough limit shrinks any body. */
Buf body_cut(Arena *arena, Json body, size_t limit);

#endif
