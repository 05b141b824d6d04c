/* UTF-8 characters. */
#ifndef BASE_TEXT_UTF8_H
#define BASE_TEXT_UTF8_H

#include "base/text/buf.h"

#define UTF8_REPLACEMENT "\xEF\xBF\xBD"

/* The length of the valid UTF-8 character that starts `s`, or 0. Sets *code if there is one. */
size_t utf8_decode(Str s, uint32_t *code);
void utf8_encode(Buf *out, uint32_t code);
/* At most `limit` bytes of `s`, not ending inside a character. */
Str utf8_take(Str s, size_t limit);

#endif
