/* What one record says, as plain text: the words that a reviewer is shown and may quote. */
#ifndef JUDGE_TESTIMONY_H
#define JUDGE_TESTIMONY_H

#include "base/text/buf.h"
#include "ledger/record.h"

typedef struct {
    Str text; /* what a person, an agent or a tool wrote, decoded; fields as "name: value" lines */
    Str note; /* why a rule stopped or flagged it */
    bool erased;
} Testimony;

/* False for a record that is no evidence, such as an earlier verdict. */
bool testimony_of(Arena *arena, const Record *record, Testimony *testimony);

/* Adds the inside of a JSON string in which nothing can start a line, hide from a reader or name a
 * file to attach: line separators, invisible characters and every "@" are escaped. */
void testimony_escape(Buf *out, Str text);

#endif
