/* The likeliest intended word, for "did you mean". */
#ifndef BASE_TEXT_SUGGESTION_H
#define BASE_TEXT_SUGGESTION_H

#include "base/text/str.h"

/* Start with {.typed = word}, offer every valid one, then read
 * `best`, which stays empty if none is close. */
typedef struct {
    Str typed, best;
    size_t distance;
} Suggestion;
void suggestion_offer(Suggestion *suggestion, Str candidate);

#endif
