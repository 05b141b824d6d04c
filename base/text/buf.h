/* Text under construction, in an arena.
 *
 * A Buf may hold NUL bytes. Adding to it may move its bytes, so take buf_str() last and never add
 * a Buf's own bytes to it. Lowering `len` drops the end. */
#ifndef BASE_TEXT_BUF_H
#define BASE_TEXT_BUF_H

#include <stdarg.h>

#include "base/arena.h"

typedef struct {
    Arena *arena;
    char *ptr;
    size_t len, capacity;
} Buf;

static inline Buf buf_new(Arena *arena)
{
    return (Buf){.arena = arena};
}

/* Makes room for `count` more bytes and returns where they go; the caller then raises `len`. */
char *buf_reserve(Buf *buf, size_t count) __attribute__((returns_nonnull));
void buf_add(Buf *buf, Str text);
void buf_add_char(Buf *buf, char c);
void buf_add_int(Buf *buf, int64_t value);
void buf_add_hex(Buf *buf, const void *bytes, size_t count);
void buf_format(Buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);
void buf_vformat(Buf *buf, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* The text so far, NUL-terminated. */
Str buf_str(const Buf *buf);

#endif
