#include "base/text/text.h"

#include <string.h>

enum { LONGEST_SUGGESTION = 64 };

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

static bool is_hidden(uint32_t code)
{
    static const uint32_t ranges[][2] = {{0x00, 0x08},     {0x0B, 0x1F},      {0x7F, 0x9F},
                                         {0x61C, 0x61C},   {0x200B, 0x200B},  {0x200E, 0x200F},
                                         {0x2028, 0x202E}, {0x2060, 0x2069},  {0xFEFF, 0xFEFF},
                                         {0xFFF9, 0xFFFB}, {0xE0000, 0xE007F}};
    for (size_t i = 0; i < COUNT_OF(ranges) && code >= ranges[i][0]; i++)
        if (code <= ranges[i][1])
            return true;
    return false;
}

/* Adds the first character of `s` and returns the rest. */
static Str add_visible(Buf *out, Str s)
{
    uint32_t code = 0;
    size_t length = utf8_decode(s, &code);
    if (length > 0 && !is_hidden(code))
        buf_add(out, str_take(s, length));
    else if (length <= 1)
        buf_format(out, "\\x%02x", (unsigned char)s.ptr[0]);
    else
        buf_format(out, "\\u%04x", code);
    return str_skip(s, length ? length : 1);
}

Str text_visible(Arena *arena, Str s)
{
    Buf out = buf_new(arena);
    while (s.len)
        s = add_visible(&out, s);
    return buf_str(&out);
}

Str text_line(Arena *arena, Str s, size_t limit)
{
    Buf out = buf_new(arena);
    s = str_trim(s);
    for (size_t shown = 0; s.len && shown < limit; shown++) {
        if (is_space(s.ptr[0])) {
            buf_add_char(&out, ' ');
            s = str_trim(s);
        } else {
            s = add_visible(&out, s);
        }
    }
    if (s.len)
        buf_add(&out, STR("…"));
    return buf_str(&out);
}

Str text_shell_quote(Arena *arena, Str s)
{
    bool plain = s.len > 0;
    for (size_t i = 0; plain && i < s.len; i++)
        plain = is_alnum(s.ptr[i]) || str_has_char(STR("_-./:@%+,"), s.ptr[i]);
    if (plain)
        return arena_copy(arena, s);
    Buf out = buf_new(arena);
    buf_add_char(&out, '\'');
    for (size_t i = 0; i < s.len; i++)
        buf_add(&out, s.ptr[i] == '\'' ? STR("'\\''") : (Str){s.ptr + i, 1});
    buf_add_char(&out, '\'');
    return buf_str(&out);
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edits from `a` to `b`, ignoring case; a swap of neighbours counts as one. */
static size_t edit_distance(Str a, Str b)
{
    size_t rows[3][LONGEST_SUGGESTION + 1] = {{0}};
    for (size_t i = 0; i <= a.len; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        for (size_t j = 0; j <= b.len; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            bool differs = to_lower(a.ptr[i - 1]) != to_lower(b.ptr[j - 1]);
            row[j] = smaller(above[j - 1] + differs, smaller(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a.ptr[i - 1] == b.ptr[j - 2] && a.ptr[i - 2] == b.ptr[j - 1])
                row[j] = smaller(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[a.len % 3][b.len];
}

void suggestion_offer(Suggestion *suggestion, Str candidate)
{
    Str typed = suggestion->typed;
    if (typed.len > LONGEST_SUGGESTION || candidate.len > LONGEST_SUGGESTION)
        return;
    size_t distance = edit_distance(typed, candidate);
    bool shares_stem = typed.len >= 3 && candidate.len >= 3 &&
                       (str_starts(candidate, typed) || str_starts(typed, candidate));
    bool close = distance <= 1 + typed.len / 4 || shares_stem;
    if (close && (suggestion->best.len == 0 || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
