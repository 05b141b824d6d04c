/* What a record says, as plain text: for people, for search and for the reviewer.
 *
 * Results are the agents' own bytes, unescaped and not NUL-terminated. Pass them through
 * base/text/text.h before a terminal sees them. A record with no body gives nothing. */
#ifndef LEDGER_EXCERPT_H
#define LEDGER_EXCERPT_H

#include "ledger/record.h"

/* All of it: a prompt's or message's text, a call's input, a result's output, a flag's reasons. */
Str excerpt_text(Arena *arena, const Record *record);
/* The part that names it best: for a call, its command, path, pattern or URL; else the start of
 * its text. It may still hold line feeds, and is at most EXCERPT_SUMMARY_LIMIT bytes. */
enum { EXCERPT_SUMMARY_LIMIT = 2000 };
Str excerpt_summary(Arena *arena, const Record *record);

/* The same from parts of a body that is already parsed. */
Str excerpt_subject(Arena *arena, Str tool, Json input);
Str excerpt_output(Arena *arena, Str tool, Json output);
/* Any value as lines of "name: value"; members such as `command` and `text` stand bare. */
Str excerpt_value(Arena *arena, Json value);

/* Whether it had a body that is gone: erased, or left out of a bundle. */
bool excerpt_is_erased(const Record *record);

#endif
