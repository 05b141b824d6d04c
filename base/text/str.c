#include "base/text/str.h"

#include <string.h>

#include "base/text/lanes.h"

enum { LONGEST_WORD = 64 };

bool str_eq_nocase(Str a, Str b)
{
    if (a.len != b.len)
        return false;
    for (size_t i = 0; i < a.len; i++)
        if (to_lower(a.ptr[i]) != to_lower(b.ptr[i]))
            return false;
    return true;
}

bool str_in(Str s, const char *words)
{
    if (s.len == 0 || s.ptr[0] == '\0')
        return false;
    for (const char *at = words; (at = strchr(at, s.ptr[0])); at++) {
        if (at != words && at[-1] != ' ')
            continue;
        size_t same = 0;
        while (same < s.len && at[same] == s.ptr[same] && at[same] != ' ' && at[same])
            same++;
        if (same == s.len && (at[same] == ' ' || at[same] == '\0'))
            return true;
    }
    return false;
}

bool str_in_nocase(Str s, const char *lowercase_words)
{
    char lower[LONGEST_WORD];
    if (s.len > sizeof lower)
        return false;
    for (size_t i = 0; i < s.len; i++)
        lower[i] = to_lower(s.ptr[i]);
    return str_in((Str){lower, s.len}, lowercase_words);
}

bool str_starts_one_of(Str s, const char *const *phrases)
{
    for (; *phrases; phrases++)
        if (str_starts(s, str_from(*phrases)))
            return true;
    return false;
}

int str_compare(Str a, Str b)
{
    size_t shared = a.len < b.len ? a.len : b.len;
    int order = shared ? memcmp(a.ptr, b.ptr, shared) : 0;
    return order ? order : (a.len > b.len) - (a.len < b.len);
}

bool str_ends(Str s, Str suffix)
{
    return s.len >= suffix.len && str_eq(str_skip(s, s.len - suffix.len), suffix);
}

bool str_ends_in(Str s, const char *words)
{
    if (s.len == 0 || s.ptr[s.len - 1] == '\0')
        return false;
    for (const char *at = words; (at = strchr(at, s.ptr[s.len - 1])); at++) {
        if (at[1] != ' ' && at[1] != '\0')
            continue;
        const char *start = at;
        while (start != words && start[-1] != ' ')
            start--;
        if (str_ends(s, str_between(start, at + 1)))
            return true;
    }
    return false;
}

/* The first of the next 16 places where the needle could start, going by three of its bytes. */
static size_t first_candidate(const char *block, Str needle)
{
    size_t middle = needle.len / 2, last = needle.len - 1;
    return lanes_first((lanes_at(block) == (signed char)needle.ptr[0]) &
                       (lanes_at(block + middle) == (signed char)needle.ptr[middle]) &
                       (lanes_at(block + last) == (signed char)needle.ptr[last]));
}

/* For the short needles used here this is several times faster than memmem(), which gets the long
 * ones because it is linear whatever the text. */
size_t str_find(Str s, Str needle)
{
    if (needle.len == 0 || needle.len > s.len)
        return needle.len ? STR_NOT_FOUND : 0;
    if (needle.len > 2 * sizeof(Lanes)) {
        const char *found = memmem(s.ptr, s.len, needle.ptr, needle.len);
        return found ? (size_t)(found - s.ptr) : STR_NOT_FOUND;
    }
    size_t places = s.len - needle.len + 1;
    for (size_t at = 0; at < places; at++) {
        for (size_t passed = sizeof(Lanes); passed == sizeof(Lanes) && at + passed < places;)
            at += passed = first_candidate(s.ptr + at, needle);
        if (s.ptr[at] == needle.ptr[0] && memcmp(s.ptr + at, needle.ptr, needle.len) == 0)
            return at;
    }
    return STR_NOT_FOUND;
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

bool str_eat_nocase(Str *s, Str prefix)
{
    if (!str_eq_nocase(str_take(*s, prefix.len), prefix))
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
