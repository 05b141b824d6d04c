#include "base/text/text.h"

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

static void add_json_escape(Buf *out, uint32_t code)
{
    if (code > 0xFFFF)
        buf_format(out, "\\u%04x\\u%04x", 0xD7C0 + (code >> 10), 0xDC00 + (code & 0x3FF));
    else
        buf_format(out, "\\u%04x", code);
}

Str text_visible_json(Arena *arena, Str json)
{
    Buf out = buf_new(arena);
    size_t copied = 0;
    for (size_t at = 0, length; at < json.len; at += length) {
        length = 1;
        unsigned char byte = (unsigned char)json.ptr[at];
        if ((byte >= ' ' && byte < 0x7F) || byte == '\n')
            continue;
        uint32_t code = 0;
        size_t valid = utf8_decode(str_skip(json, at), &code);
        length = valid ? valid : 1;
        if (valid && !is_hidden(code))
            continue;
        buf_add(&out, str_between(json.ptr + copied, json.ptr + at));
        add_json_escape(&out, valid ? code : 0xFFFD);
        copied = at + length;
    }
    if (copied == 0)
        return json;
    buf_add(&out, str_skip(json, copied));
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
