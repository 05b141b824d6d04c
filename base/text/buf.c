#include "base/text/buf.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"

/* Apart, so that the callers' usual path saves no registers for it. */
static __attribute__((noinline)) void grow(Buf *buf, size_t count)
{
    if (count > SIZE_MAX / 4 - buf->len)
        fatal("out of memory");
    size_t needed = buf->len + count + 1, capacity = buf->capacity ? buf->capacity * 2 : 64;
    if (capacity < needed)
        capacity = needed;
    buf->ptr = arena_grow(buf->arena, buf->ptr, buf->capacity, capacity);
    buf->capacity = capacity;
}

char *buf_reserve(Buf *buf, size_t count)
{
    if (buf->capacity <= buf->len || buf->capacity - buf->len <= count)
        grow(buf, count);
    return buf->ptr + buf->len;
}

void buf_add(Buf *buf, Str text)
{
    if (text.len == 0)
        return;
    memcpy(buf_reserve(buf, text.len), text.ptr, text.len);
    buf->len += text.len;
}

void buf_add_char(Buf *buf, char c)
{
    *buf_reserve(buf, 1) = c;
    buf->len++;
}

void buf_add_int(Buf *buf, int64_t value)
{
    char digits[20];
    char *start = digits + sizeof digits;
    uint64_t rest = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    do {
        *--start = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (value < 0)
        *--start = '-';
    buf_add(buf, str_between(start, digits + sizeof digits));
}

void buf_add_hex(Buf *buf, const void *bytes, size_t count)
{
    const unsigned char *in = bytes;
    char *out = buf_reserve(buf, 2 * count);
    for (size_t i = 0; i < count; i++) {
        out[2 * i] = "0123456789abcdef"[in[i] >> 4];
        out[2 * i + 1] = "0123456789abcdef"[in[i] & 15];
    }
    buf->len += 2 * count;
}

void buf_format(Buf *buf, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buf_vformat(buf, format, arguments);
    va_end(arguments);
}

void buf_vformat(Buf *buf, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char *end = buf_reserve(buf, 63);
    size_t room = buf->capacity - buf->len;
    int length = vsnprintf(end, room, format, arguments);
    if (length >= 0 && (size_t)length >= room)
        length = vsnprintf(buf_reserve(buf, (size_t)length), (size_t)length + 1, format, again);
    va_end(again);
    if (length < 0)
        fatal("text too long to format");
    buf->len += (size_t)length;
}

Str buf_str(const Buf *buf)
{
    if (!buf->ptr)
        return STR("");
    buf->ptr[buf->len] = '\0';
    return (Str){buf->ptr, buf->len};
}
