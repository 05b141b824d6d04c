/* The inside of JSON strings, shared by the scanner, the reader and the writer. */
#ifndef BASE_JSON_JSON_STRING_H
#define BASE_JSON_JSON_STRING_H

#include "base/text/buf.h"

static inline bool json_is_space(char c)
{
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

/* How many leading bytes are no quote, backslash or control, and, if asked, are ASCII. */
size_t json_plain_run(Str s, bool ascii_only);
/* The length of the escape that starts `s`, or 0 if it is malformed. A surrogate pair is one
 * escape; a lone surrogate gives U+FFFD. */
size_t json_read_escape(Str s, uint32_t *code);
/* Takes one character from the inside of a checked string. A bad byte gives U+FFFD. */
uint32_t json_read_character(Str *rest);
/* Moves about `count` bytes of text, in whole characters, from the inside of a checked string to
 * `out`: at least that many, unless the string ends. A bad byte gives U+FFFD. */
void json_read_text(Str *rest, size_t count, Buf *out);

#endif
