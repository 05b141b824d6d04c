/* Whether a reviewer's quote is in a text, and whether it shows anything.
 *
 * Form is forgiven: letter case, white space, backticks, quotation marks, bold, JSON escapes, the
 * signs that start a diff's lines, a final full stop, and "..." for a short gap. Substance is not:
 * every word, number and operator must be there, in order.
 *
 * A quote must be in the record that it cites, a neighbour, or that record's call or result. A
 * phrase as common as "the tests" proves nothing. */
#ifndef JUDGE_QUOTE_H
#define JUDGE_QUOTE_H

#include "base/arena.h"

/* The worst first. */
typedef enum {
    QUOTE_ABSENT,
    QUOTE_SLIGHT, /* there, but so common a phrase as "the" would be in any record */
    QUOTE_FOUND
} QuoteMatch;

/* Unless the quote is absent, *line is the line of `text` where it starts, counting from 0. */
QuoteMatch quote_find(Arena *arena, Str text, Str quote, size_t *line);

#endif
