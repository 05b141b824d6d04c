/* Base64 with padding, as in RFC 4648. It needs OpenSSL's EVP, so it is not for hooks. */
#ifndef BASE_TEXT_BASE64_H
#define BASE_TEXT_BASE64_H

#include "base/arena.h"

Str base64_encode(Arena *arena, Str bytes);
/* Accepts only the one padded spelling that base64_encode() gives. */
bool base64_decode(Arena *arena, Str text, Str *bytes);

#endif
