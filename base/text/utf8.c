#include "base/text/utf8.h"

size_t utf8_decode(Str s, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (s.len == 0)
        return 0;
    const unsigned char *bytes = (const unsigned char *)s.ptr;
    if (bytes[0] < 0x80) {
        *code = bytes[0];
        return 1;
    }
    size_t length = 2U + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || length > s.len)
        return 0;
    uint32_t value = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3FU);
    }
    if (value < smallest[length] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return 0;
    *code = value;
    return length;
}

void utf8_encode(Buf *out, uint32_t code)
{
    static const unsigned char lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    unsigned following = 0U + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    buf_add_char(out, (char)(lead[following] | code >> (6 * following)));
    while (following-- > 0)
        buf_add_char(out, (char)(0x80 | (code >> (6 * following) & 0x3F)));
}

Str utf8_take(Str s, size_t limit)
{
    if (s.len <= limit)
        return s;
    for (int back = 0; back < 3 && limit > 0 && (s.ptr[limit] & 0xC0) == 0x80; back++)
        limit--;
    return str_take(s, limit);
}
