#include "base/text/base64.h"

#include <openssl/evp.h>

Str base64_encode(Arena *arena, Str bytes)
{
    unsigned char *text = arena_alloc(arena, bytes.len / 3 * 4 + 5);
    int length = EVP_EncodeBlock(text, (const unsigned char *)bytes.ptr, (int)bytes.len);
    return (Str){(const char *)text, (size_t)length};
}

bool base64_decode(Arena *arena, Str text, Str *bytes)
{
    unsigned char *decoded = arena_alloc(arena, text.len + 1);
    int length =
        text.len ? EVP_DecodeBlock(decoded, (const unsigned char *)text.ptr, (int)text.len) : 0;
    length -= str_ends(text, STR("=")) + str_ends(text, STR("=="));
    *bytes = (Str){(const char *)decoded, length > 0 ? (size_t)length : 0};
    return length > 0 && str_eq(base64_encode(arena, *bytes), text);
}
