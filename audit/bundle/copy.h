/* Copying a chain, with some of its bodies left out. */
#ifndef AUDIT_BUNDLE_COPY_H
#define AUDIT_BUNDLE_COPY_H

#include "base/text/buf.h"

typedef struct {
    int64_t first, last;
} Range;
/* Line numbers, ascending. */
typedef LIST(Range) RangeList;

/* `number` is above all that the list holds. */
void ranges_add(Arena *arena, RangeList *ranges, int64_t number);

typedef struct {
    int from, to;
    int64_t start, end; /* bytes of `from`; `end` may be LINES_TO_END */
    int64_t most_lines; /* 0 for all */
    const Range *drop;  /* the lines that lose their bodies, counted from `start` */
    size_t drop_count;
    int64_t lines, bytes; /* what was written */
} ChainCopy;

/* Writes the whole lines, where `to` stands. One that is no record goes as it is, unless its body
 * was to be dropped: then only its length is told. On failure the cause is in errno. */
bool chain_copy(ChainCopy *copy);

#endif
