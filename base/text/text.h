/* Unicode text, and text that must stay text.
 *
 * Anything that an agent wrote or a ledger holds goes through text_visible() or text_line() before
 * it reaches a terminal, and through text_shell_quote() before it is offered as a command. */
#ifndef BASE_TEXT_TEXT_H
#define BASE_TEXT_TEXT_H

#include "base/text/buf.h"

#define UTF8_REPLACEMENT "\xEF\xBF\xBD"

/* The length of the valid UTF-8 character that starts `s`, or 0. Sets *code if there is one. */
size_t utf8_decode(Str s, uint32_t *code);
void utf8_encode(Buf *out, uint32_t code);
/* At most `limit` bytes of `s`, not ending inside a character. */
Str utf8_take(Str s, size_t limit);

/* Spells out controls, escapes, bidirectional and invisible marks and bad bytes, as \x1b or
 * \u202e. Line feeds and tabs stay. */
Str text_visible(Arena *arena, Str s);
/* The same on one line: runs of white space become one space, and text past `limit` characters
 * becomes an ellipsis. */
Str text_line(Arena *arena, Str s, size_t limit);
/* `s` as one word of a POSIX shell command. */
Str text_shell_quote(Arena *arena, Str s);

/* Picks the likeliest intended word: start with {.typed = word}, offer every valid one, then read
 * `best`, which stays empty if none is close. */
typedef struct {
    Str typed, best;
    size_t distance;
} Suggestion;
void suggestion_offer(Suggestion *suggestion, Str candidate);

#endif
