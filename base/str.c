#include "base/str.h"

#include <string.h>

Str str_from(const char *text)
{
    return text ? (Str){text, strlen(text)} : STR("");
}

Str str_between(const char *start, const char *end)
{
    return (Str){start, (size_t)(end - start)};
}

bool str_eq(Str a, Str b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

bool str_eq_nocase(Str a, Str b)
{
    if (a.len != b.len)
        return false;
    for (size_t i = 0; i < a.len; i++)
        if (to_lower(a.ptr[i]) != to_lower(b.ptr[i]))
            return false;
    return true;
}

bool str_is(Str s, const char *text)
{
    return str_eq(s, str_from(text));
}

bool str_in(Str s, const char *words)
{
    while (*words) {
        const char *end = words;
        while (*end && *end != ' ')
            end++;
        if (s.len > 0 && *words == *s.ptr && str_eq(s, str_between(words, end)))
            return true;
        words = *end ? end + 1 : end;
    }
    return false;
}

int str_compare(Str a, Str b)
{
    size_t shared = a.len < b.len ? a.len : b.len;
    int order = shared ? memcmp(a.ptr, b.ptr, shared) : 0;
    return order ? order : (a.len > b.len) - (a.len < b.len);
}

bool str_starts(Str s, Str prefix)
{
    return str_eq(str_take(s, prefix.len), prefix);
}

bool str_ends(Str s, Str suffix)
{
    return s.len >= suffix.len && str_eq(str_skip(s, s.len - suffix.len), suffix);
}

size_t str_find(Str s, Str needle)
{
    if (needle.len == 0)
        return 0;
    const char *found = s.len >= needle.len ? memmem(s.ptr, s.len, needle.ptr, needle.len) : NULL;
    return found ? (size_t)(found - s.ptr) : STR_NOT_FOUND;
}

size_t str_find_char(Str s, char c)
{
    const char *found = s.len ? memchr(s.ptr, c, s.len) : NULL;
    return found ? (size_t)(found - s.ptr) : STR_NOT_FOUND;
}

size_t str_find_last_char(Str s, char c)
{
#ifdef __GLIBC__
    const char *found = s.len ? memrchr(s.ptr, c, s.len) : NULL;
    return found ? (size_t)(found - s.ptr) : STR_NOT_FOUND;
#else
    while (s.len > 0)
        if (s.ptr[--s.len] == c)
            return s.len;
    return STR_NOT_FOUND;
#endif
}

bool str_contains(Str s, Str needle)
{
    return str_find(s, needle) != STR_NOT_FOUND;
}

bool str_has_char(Str s, char c)
{
    return str_find_char(s, c) != STR_NOT_FOUND;
}

Str str_take(Str s, size_t count)
{
    return (Str){s.ptr, count < s.len ? count : s.len};
}

Str str_skip(Str s, size_t count)
{
    if (count > s.len)
        count = s.len;
    return count ? (Str){s.ptr + count, s.len - count} : s;
}

Str str_trim(Str s)
{
    while (s.len && is_space(s.ptr[0]))
        s = str_skip(s, 1);
    while (s.len && is_space(s.ptr[s.len - 1]))
        s.len--;
    return s;
}

Str str_without_bom(Str s)
{
    str_eat(&s, STR("\xEF\xBB\xBF"));
    return s;
}

bool str_eat(Str *s, Str prefix)
{
    if (!str_starts(*s, prefix))
        return false;
    *s = str_skip(*s, prefix.len);
    return true;
}

bool str_next(Str *rest, char separator, Str *piece)
{
    if (rest->len == 0)
        return false;
    *piece = str_take(*rest, str_find_char(*rest, separator));
    *rest = str_skip(*rest, piece->len + 1);
    return true;
}

bool str_to_int(Str s, int64_t *value)
{
    bool negative = str_eat(&s, STR("-"));
    int64_t total = 0;
    for (size_t i = 0; i < s.len; i++) {
        if (!is_digit(s.ptr[i]) || total > (INT64_MAX - (s.ptr[i] - '0')) / 10)
            return false;
        total = total * 10 + (s.ptr[i] - '0');
    }
    if (s.len > 0)
        *value = negative ? -total : total;
    return s.len > 0;
}

uint64_t str_hash(Str s)
{
    uint64_t hash = 0xCBF29CE484222325U; /* FNV-1a */
    for (size_t i = 0; i < s.len; i++)
        hash = (hash ^ (unsigned char)s.ptr[i]) * 0x100000001B3U;
    return hash ^ (hash >> 32);
}

int hex_value(char c)
{
    if (is_digit(c))
        return c - '0';
    c = to_lower(c);
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}
