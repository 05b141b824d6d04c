/* Text that must stay text.
 *
 * Anything that an agent wrote or a ledger holds goes through text_visible() or text_line() before
 * it reaches a terminal, and through text_shell_quote() before it is offered as a command. */
#ifndef BASE_TEXT_TEXT_H
#define BASE_TEXT_TEXT_H

#include "base/text/utf8.h"

/* Spells out controls, escapes, bidirectional and invisible marks and bad bytes, as \x1b or
 * \u202e. Line feeds and tabs stay. */
Str text_visible(Arena *arena, Str s);
/* The same on one line: runs of white space become one space, and text past `limit` characters
 * becomes an ellipsis. */
Str text_line(Arena *arena, Str s, size_t limit);
/* JSON with the same meaning, in which those characters are \u escapes. */
Str text_visible_json(Arena *arena, Str json);
/* `s` as one word of a POSIX shell command. */
Str text_shell_quote(Arena *arena, Str s);

#endif
