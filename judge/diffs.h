/* A `change` record as text: a heading for each file, discarded work first, and under it the hunks
 * of a unified diff.
 *
 *     modified /work/app/src/a.c (+1 -1)
 *     @@ -7 +7 @@
 *     -old
 *     +new */
#ifndef JUDGE_DIFFS_H
#define JUDGE_DIFFS_H

#include "keep/change.h"

/* Only the headings, which need nothing but the record. */
void diffs_add_headings(Buf *out, Json body);

/* Gives text as it may be sent. */
typedef struct {
    Str (*apply)(void *context, Arena *arena, Str text);
    void *context;
} Redaction;

/* The headings with about `limit` bytes of hunks, shared among the files. *is_whole says that no
 * hunk is missing. */
Str diffs_text(Arena *arena, Kept *kept, Redaction redaction, Json body, size_t limit,
               bool *is_whole);

/* The file that line `line` of such a text is about, counting from 0, and its number in the new
 * version: for a removed line, the number of what follows it. *number is 0 for a heading. */
Str diffs_locate(Str text, size_t line, int64_t *number);

#endif
