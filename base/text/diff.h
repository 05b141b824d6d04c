/* Comparing two texts line by line.
 *
 * The result is a shortest edit (Myers, 1986). Where finding that would take long, a stretch is
 * given as replaced whole, so time and memory stay in step with the texts' length. */
#ifndef BASE_TEXT_DIFF_H
#define BASE_TEXT_DIFF_H

#include "base/text/buf.h"

typedef struct {
    int64_t added, removed;
} DiffCounts;

DiffCounts diff_count(Arena *arena, Str before, Str after);
/* The hunks of a unified diff, each from its "@@" line; empty if the texts are the same. */
Str diff_hunks(Arena *arena, Str before, Str after);

/* Whether there is a NUL near the start, which is how git tells too. */
bool diff_is_binary(Str text);

#endif
