#include "policy/rules/pattern.h"

#include "base/text/buf.h"

/* Machine code pays for itself only on a pattern that keeps being used. */
enum { USES_BEFORE_JIT = 200 };

Patterns patterns_new(Arena *arena, bool bulk)
{
    Map empty = map_new(arena);
    return (Patterns){{{empty, empty}, {empty, empty}}, bulk};
}

void patterns_release(Patterns *patterns)
{
    for (size_t i = 0; patterns->bulk && i < 4; i++) {
        Map *compiled = &patterns->compiled[i / 2][i % 2];
        for (size_t j = 0; j < compiled->entries.count; j++)
            regex_release(compiled->entries.items[j].value);
        *compiled = map_new(compiled->arena);
    }
}

static bool is_name(Str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (!is_alnum(text.ptr[i]) && text.ptr[i] != '_' && text.ptr[i] != '-')
            return false;
    return text.len > 0;
}

bool pattern_is_names(Str pattern)
{
    bool names = pattern.len > 0;
    for (Str name; names && str_next(&pattern, '|', &name);)
        names = is_name(name);
    return names;
}

/* Settles names, and prefixes such as "mcp__repo__.*", without PCRE2. */
static bool test_plainly(Str pattern, Str subject, RegexResult *result)
{
    *result = REGEX_NO_MATCH;
    if (str_ends(pattern, STR("|")))
        return false;
    for (Str name; str_next(&pattern, '|', &name);) {
        bool open = str_ends(name, STR(".*"));
        name.len -= open ? 2 : 0;
        if (!is_name(name))
            return false;
        if (open ? str_starts(subject, name) : str_eq(subject, name))
            *result = REGEX_MATCH;
    }
    return true;
}

RegexResult patterns_test(Patterns *patterns, Str pattern, unsigned options, Str subject)
{
    RegexResult result;
    if (options == REGEX_WHOLE && test_plainly(pattern, subject, &result))
        return result;
    Map *compiled = &patterns->compiled[!!(options & REGEX_WHOLE)][!!(options & REGEX_NOCASE)];
    MapEntry *entry = map_put(compiled, pattern);
    bool hot = ++entry->number == USES_BEFORE_JIT && patterns->bulk;
    if (!entry->value || hot)
        entry->value =
            regex_compile(compiled->arena, pattern, options | (hot ? REGEX_JIT : 0), NULL);
    return entry->value ? regex_test(entry->value, subject) : REGEX_GAVE_UP;
}

Str pattern_escape(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if ((unsigned char)c < ' ') {
            buf_add(&out, STR("\\x"));
            buf_add_hex(&out, &c, 1);
            continue;
        }
        if (str_has_char(STR("\\^$.|?*+()[]{}"), c))
            buf_add_char(&out, '\\');
        buf_add_char(&out, c);
    }
    return buf_str(&out);
}
