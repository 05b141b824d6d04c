#include "cli/terminal/columns.h"

#include <locale.h>
#include <wchar.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "base/text/text.h"

/* The output is UTF-8 whatever the user's locale says, so the C library is asked under our own. */
static size_t width_of(uint32_t code)
{
    static const char *const names[] = {"C.UTF-8", "en_US.UTF-8"};
    static locale_t unicode;
    static size_t tried;
    if (code < 0x300)
        return 1;
    while (!unicode && tried < COUNT_OF(names))
        unicode = newlocale(LC_CTYPE_MASK, names[tried++], (locale_t)0);
    if (!unicode)
        return 1;
    locale_t before = uselocale(unicode);
    int width = wcwidth((wchar_t)code);
    uselocale(before);
    return width < 0 ? 1 : (size_t)width;
}

/* Steps past one character and gives its width. */
static size_t take_character(Str *rest)
{
    uint32_t code = 0;
    size_t length = utf8_decode(*rest, &code);
    *rest = str_skip(*rest, length ? length : 1);
    return width_of(code);
}

static size_t ascii_run(Str text)
{
    size_t length = 0;
    while (length < text.len && (unsigned char)text.ptr[length] < 0x80)
        length++;
    return length;
}

size_t columns_of(Str text)
{
    size_t columns = ascii_run(text);
    text = str_skip(text, columns);
    while (text.len)
        columns += take_character(&text);
    return columns;
}

/* The longest start of `text` that fits. */
static Str columns_take(Str text, size_t columns)
{
    size_t used = ascii_run(str_take(text, columns)), kept = used;
    for (Str rest = str_skip(text, kept); rest.len; kept = text.len - rest.len)
        if ((used += take_character(&rest)) > columns)
            break;
    return str_take(text, kept);
}

Str columns_next_line(Str *rest, size_t columns)
{
    Str line = columns_take(*rest, columns);
    if (line.len < rest->len) {
        size_t space = str_find_last_char(str_take(*rest, line.len + 1), ' ');
        line = str_take(*rest, space == STR_NOT_FOUND ? str_find_char(*rest, ' ') : space);
    }
    *rest = str_trim(str_skip(*rest, line.len));
    return line;
}

Str columns_fit(Arena *arena, Str text, size_t columns)
{
    if (columns_take(text, columns).len == text.len)
        return arena_copy(arena, text);
    if (columns == 0)
        return STR("");
    Buf out = buf_new(arena);
    buf_add(&out, columns_take(text, columns - 1));
    buf_add(&out, STR("…"));
    return buf_str(&out);
}

Str columns_fit_end(Arena *arena, Str text, size_t columns)
{
    size_t width = columns_of(text);
    if (width <= columns)
        return arena_copy(arena, text);
    if (columns == 0)
        return STR("");
    while (width >= columns)
        width -= take_character(&text);
    return arena_format(arena, "…%.*s", STR_ARG(text));
}
