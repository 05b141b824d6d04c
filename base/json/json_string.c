#include "base/json/json_string.h"

#include "base/text/lanes.h"
#include "base/text/text.h"

enum { REPLACEMENT = 0xFFFD };

size_t json_plain_run(Str s, bool ascii_only)
{
    /* Bytes outside ASCII are the negative ones. */
    signed char lowest_stop = ascii_only ? INT8_MIN : 0;
    size_t run = 0;
    for (; s.len - run >= sizeof(Lanes); run += sizeof(Lanes)) {
        Lanes bytes = lanes_at(s.ptr + run);
        size_t stop = lanes_first(((bytes >= lowest_stop) & (bytes < ' ')) | (bytes == '"') |
                                  (bytes == '\\'));
        if (stop < sizeof(Lanes))
            return run + stop;
    }
    for (; run < s.len; run++) {
        signed char byte = (signed char)s.ptr[run];
        if ((byte < ' ' && byte >= lowest_stop) || byte == '"' || byte == '\\')
            break;
    }
    return run;
}

static bool read_code_unit(Str s, uint32_t *unit)
{
    if (s.len < 6 || s.ptr[0] != '\\' || s.ptr[1] != 'u')
        return false;
    *unit = 0;
    for (size_t i = 2; i < 6; i++) {
        int digit = hex_value(s.ptr[i]);
        if (digit < 0)
            return false;
        *unit = *unit << 4 | (uint32_t)digit;
    }
    return true;
}

static size_t read_unicode_escape(Str s, uint32_t *code)
{
    uint32_t low = 0;
    if (!read_code_unit(s, code))
        return 0;
    if (*code >> 10 == 0xD800 >> 10 && read_code_unit(str_skip(s, 6), &low) &&
        low >> 10 == 0xDC00 >> 10) {
        *code = 0x10000 + ((*code & 0x3FF) << 10 | (low & 0x3FF));
        return 12;
    }
    if (*code >= 0xD800 && *code <= 0xDFFF)
        *code = REPLACEMENT;
    return 6;
}

size_t json_read_escape(Str s, uint32_t *code)
{
    static const unsigned char meanings[128] = {
        ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
        ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    unsigned char letter = s.len >= 2 ? (unsigned char)s.ptr[1] : 0;
    if (letter >= sizeof meanings || !meanings[letter])
        return read_unicode_escape(s, code);
    *code = meanings[letter];
    return 2;
}

uint32_t json_read_character(Str *rest)
{
    uint32_t code = REPLACEMENT;
    size_t length =
        rest->ptr[0] == '\\' ? json_read_escape(*rest, &code) : utf8_decode(*rest, &code);
    *rest = str_skip(*rest, length ? length : 1);
    return code;
}

void json_read_text(Str *rest, size_t count, Buf *out)
{
    for (size_t end = out->len + count; rest->len && out->len < end;) {
        size_t run = json_plain_run(str_take(*rest, end - out->len), true);
        buf_add(out, str_take(*rest, run));
        *rest = str_skip(*rest, run);
        if (rest->len && out->len < end)
            utf8_encode(out, json_read_character(rest));
    }
}
