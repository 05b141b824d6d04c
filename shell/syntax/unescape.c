#include "base/text/text.h"
#include "shell/syntax/tree.h"

static size_t take_digits(Str *rest, int base, size_t most, uint32_t *code)
{
    size_t count = 0;
    for (*code = 0; count < most && count < rest->len; count++) {
        int digit = hex_value(rest->ptr[count]);
        if (digit < 0 || digit >= base)
            break;
        *code = *code * (uint32_t)base + (uint32_t)digit;
    }
    *rest = str_skip(*rest, count);
    return count;
}

/* `rest` starts after a backslash. */
static void add_escape(Buf *out, Str *rest)
{
    uint32_t code = 0;
    if (take_digits(rest, 8, rest->ptr[0] == '0' ? 4 : 3, &code) > 0) {
        buf_add_char(out, (char)code);
        return;
    }
    char c = rest->ptr[0];
    *rest = str_skip(*rest, 1);
    size_t named = str_find_char(STR("abefnrtv\\'\""), c);
    if (named != STR_NOT_FOUND) {
        buf_add_char(out, "\a\b\033\f\n\r\t\v\\'\""[named]);
    } else if (c == 'x' && take_digits(rest, 16, 2, &code) > 0) {
        buf_add_char(out, (char)code);
    } else if (to_lower(c) == 'u' && take_digits(rest, 16, c == 'u' ? 4 : 8, &code) > 0) {
        utf8_encode(out, code <= 0x10FFFF ? code : 0xFFFD);
    } else {
        buf_add_char(out, '\\');
        buf_add_char(out, c);
    }
}

Str tree_unescape(Arena *arena, Str text)
{
    if (!str_has_char(text, '\\'))
        return text;
    Buf out = buf_new(arena);
    for (Str plain; str_next(&text, '\\', &plain);) {
        buf_add(&out, plain);
        if (text.len > 0)
            add_escape(&out, &text);
    }
    return buf_str(&out);
}
