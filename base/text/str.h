/* Borrowed text: a pointer and a length.
 *
 * A Str owns nothing, may hold NUL bytes and is NOT terminated; arena_cstr() gives a C string.
 * The zero value is the empty string. Positions past the end are clamped, never read. */
#ifndef BASE_TEXT_STR_H
#define BASE_TEXT_STR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *ptr;
    size_t len;
} Str;

#define STR(literal) ((Str){"" literal, sizeof(literal) - 1})
/* The arguments for "%.*s". Never for agents' text on a terminal: see base/text/text.h. */
#define STR_ARG(s) (int)(s).len, (s).ptr ? (s).ptr : ""
#define STR_NOT_FOUND SIZE_MAX
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* NULL gives the empty string. */
static inline Str str_from(const char *text);
static inline Str str_between(const char *start, const char *end);

static inline bool str_eq(Str a, Str b);
bool str_eq_nocase(Str a, Str b);
static inline bool str_is(Str s, const char *text);
/* Whether `s` is one of the space-separated `words`: str_in(name, "sh bash zsh"). */
bool str_in(Str s, const char *words);
bool str_in_nocase(Str s, const char *lowercase_words);
int str_compare(Str a, Str b);
static inline bool str_starts(Str s, Str prefix);
/* Whether `s` starts with one of the phrases that follow it: STR_STARTS_ANY(line, "ok ", "PASS").
 */
#define STR_STARTS_ANY(s, ...) str_starts_one_of(s, (const char *const[]){__VA_ARGS__, NULL})
bool str_starts_one_of(Str s, const char *const *phrases);
bool str_ends(Str s, Str suffix);
/* Whether `s` ends with one of the space-separated `words`. */
bool str_ends_in(Str s, const char *words);

/* These give a position, or STR_NOT_FOUND. */
size_t str_find(Str s, Str needle);
size_t str_find_char(Str s, char c);
size_t str_find_last_char(Str s, char c);
bool str_contains(Str s, Str needle);
bool str_has_char(Str s, char c);

static inline Str str_take(Str s, size_t count);
static inline Str str_skip(Str s, size_t count);
Str str_trim(Str s);
Str str_without_bom(Str s);
/* Removes `prefix` from *s if it is there. */
bool str_eat(Str *s, Str prefix);
bool str_eat_nocase(Str *s, Str prefix);
/* Moves the text before the next `separator` from *rest to *piece; false once *rest is empty. */
bool str_next(Str *rest, char separator, Str *piece);

/* A whole decimal number with an optional '-'; false on anything else or on overflow. */
bool str_to_int(Str s, int64_t *value);
/* For tables in memory. Neither keyed nor collision resistant. */
uint64_t str_hash(Str s);

/* ASCII classes that ignore the locale. */
static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}
static inline bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}
static inline bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}
static inline bool is_letter(char c)
{
    return is_upper(c) || is_lower(c);
}
static inline bool is_alnum(char c)
{
    return is_letter(c) || is_digit(c);
}
static inline bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}
static inline char to_lower(char c)
{
    return (char)(is_upper(c) ? c + ('a' - 'A') : c);
}
/* The value of a hex digit, or -1. */
int hex_value(char c);

/* Inline, since they are called everywhere and mostly with literals. */

static inline Str str_from(const char *text)
{
    return text ? (Str){text, strlen(text)} : STR("");
}

static inline Str str_between(const char *start, const char *end)
{
    return (Str){start, (size_t)(end - start)};
}

static inline bool str_eq(Str a, Str b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool str_is(Str s, const char *text)
{
    return str_eq(s, str_from(text));
}

static inline Str str_take(Str s, size_t count)
{
    return (Str){s.ptr, count < s.len ? count : s.len};
}

static inline Str str_skip(Str s, size_t count)
{
    if (count > s.len)
        count = s.len;
    return count ? (Str){s.ptr + count, s.len - count} : s;
}

static inline bool str_starts(Str s, Str prefix)
{
    return str_eq(str_take(s, prefix.len), prefix);
}

#endif
