/* The literals that a pattern cannot match without, so that few patterns are ever compiled.
 *
 * Needs are bytes in our own form. They may err only towards "could match". Those of several
 * patterns can be joined end to end, and empty needs are always met. A pattern that uses \Q, \x,
 * (?m), POSIX classes, named groups or back references has none, and so costs time on more calls.
 */
#ifndef POLICY_RULES_NEEDS_H
#define POLICY_RULES_NEEDS_H

#include "base/text/buf.h"

/* `whole`: the pattern is anchored at the subject's start. The pattern must be one that compiles.
 */
Str needs_of_pattern(Arena *arena, Str pattern, bool whole);

/* Texts that patterns will be tried on, folded to lower case, each after a mark that ^ stands for.
 */
typedef struct {
    Buf folded;
    uint64_t pairs[64]; /* a hashed set of neighbouring bytes */
} Haystack;

enum { NEEDS_START_MARK = 2 };

void haystack_add(Haystack *haystack, Str text);
/* Whether the needs are met between two values of `folded.len`. */
bool needs_met_between(Str needs, const Haystack *haystack, size_t start, size_t end);
bool needs_met(Str needs, const Haystack *haystack);

#endif
