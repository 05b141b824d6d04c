#include "policy/schema/value.h"
#include "base/text/dollars.h"

#include "base/system/clock.h"
#include "base/text/regex.h"
#include "base/text/suggestion.h"
#include "base/text/text.h"
#include "policy/schema/mistakes.h"

enum { DATE_LENGTH = sizeof "2027-01-31" - 1 };

bool value_lists(Json list, Str text)
{
    for (JsonCursor at = json_each(list); json_next(&at);)
        if (json_is_str(at.value, text))
            return true;
    return false;
}

int choice_position(const char *choices, Str word)
{
    int position = 0;
    for (Str rest = str_from(choices), choice; str_next(&rest, ' ', &choice); position++)
        if (str_eq(choice, word))
            return position;
    return -1;
}

static bool not_a(Arena *arena, Str text, const char *expected, Error *error)
{
    Str shown = text_line(arena, text, 60);
    return fail(error, "\"%.*s\" is not %s", STR_ARG(shown), expected);
}

static bool read_choice(const char *choices, Str text, Str *chosen, Arena *arena, Error *error)
{
    Suggestion suggestion = {.typed = text};
    Buf expected = buf_new(arena);
    for (Str rest = str_from(choices); str_next(&rest, ' ', chosen);) {
        if (str_eq_nocase(*chosen, text))
            return true;
        suggestion_offer(&suggestion, *chosen);
        buf_format(&expected, "%s%.*s", expected.len ? rest.len ? ", " : " or " : "",
                   STR_ARG(*chosen));
    }
    Str ours = mistake_synonym(text),
        meant = ours.len && str_in(ours, choices) ? ours : suggestion.best;
    if (str_in(text, "allow pass") && str_in(STR("flag"), choices))
        buf_add(&expected, STR("; to let a call through, add an exception under `except`"));
    else if (meant.len)
        buf_format(&expected, "; did you mean \"%.*s\"?", STR_ARG(meant));
    return not_a(arena, text, buf_str(&expected).ptr, error);
}

static size_t leading_digits(Str text)
{
    size_t count = 0;
    while (count < text.len && is_digit(text.ptr[count]))
        count++;
    return count;
}

static bool size_parse(Str text, int64_t *bytes)
{
    static const struct {
        const char *name;
        int64_t size;
    } units[] = {{"", 1},        {"b", 1},         {"k", 1 << 10},    {"m", 1 << 20},
                 {"g", 1 << 30}, {"kib", 1 << 10}, {"mib", 1 << 20},  {"gib", 1 << 30},
                 {"kb", 1000},   {"mb", 1000000},  {"gb", 1000000000}};
    size_t digits = leading_digits(text);
    if (!str_to_int(str_take(text, digits), bytes))
        return false;
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (str_eq_nocase(str_trim(str_skip(text, digits)), str_from(units[i].name)))
            return !__builtin_mul_overflow(*bytes, units[i].size, bytes);
    return false;
}

static bool read_integer(const Key *key, Str text, int64_t *number, Arena *arena, Error *error)
{
    if (str_to_int(text, number) && *number >= key->least && (!key->most || *number <= key->most))
        return true;
    long long least = key->least, most = key->most;
    Str expected = !most ? arena_format(arena, "a whole number, %lld or more", least)
                   : least < most
                       ? arena_format(arena, "a whole number from %lld to %lld", least, most)
                       : arena_format(arena, "%lld", least);
    return not_a(arena, text, expected.ptr, error);
}

static bool read_count(const Key *key, Str text, int64_t *count, Arena *arena, Error *error)
{
    switch (key->type) {
    case KEY_DURATION:
        return duration_parse(text, count) ||
               not_a(arena, text, "a duration such as 90s, 15m or 7d", error);
    case KEY_SIZE:
        return size_parse(text, count) || not_a(arena, text, "a size such as 64KiB or 2MB", error);
    case KEY_DATE:
        if (!timestamp_parse(text, count))
            return not_a(arena, text, "a date such as 2027-01-31", error);
        *count += text.len == DATE_LENGTH ? DAY_MS - 1 : 0;
        return true;
    case KEY_DOLLARS:
        return dollars_parse(text, count) ||
               not_a(arena, text, "a number of dollars such as 0.30", error);
    default: return read_integer(key, text, count, arena, error);
    }
}

static bool check_pattern(Arena *arena, const Key *key, Str pattern, Error *error)
{
    if (!mistake_check_pattern(pattern, key_names_tools(key), error))
        return false;
    /* Layers' patterns are joined as alternatives, so none may swallow what follows it. */
    Arena scratch = {0};
    bool valid = regex_compile(&scratch, pattern, REGEX_SEARCH, error) != NULL;
    if (!valid && (str_starts(pattern, STR("*")) || str_contains(pattern, STR("**"))))
        error_set(error, "bad pattern: write a regular expression, not a glob, as in '\\.env$'");
    if (valid && (str_contains(pattern, STR("\\Q")) || str_has_char(pattern, '#')) &&
        !regex_compile(&scratch, arena_format(arena, "(?:%.*s)", STR_ARG(pattern)), 0, NULL))
        valid = fail(error, "the pattern ends inside \\Q or a comment");
    arena_free(&scratch);
    return valid;
}

bool value_read(const Key *key, Str text, Buf *out, Error *error)
{
    int64_t count = 0;
    switch (key->type) {
    case KEY_BOOL:
        if (!read_choice("true false", str_trim(text), &text, out->arena, error))
            return false;
        json_put_bool(out, NULL, str_is(text, "true"));
        return true;
    case KEY_INTEGER:
    case KEY_DURATION:
    case KEY_SIZE:
    case KEY_DOLLARS:
    case KEY_DATE:
        if (!read_count(key, str_trim(text), &count, out->arena, error))
            return false;
        json_put_int(out, NULL, count);
        return true;
    case KEY_REGEX:
        if (!check_pattern(out->arena, key, text, error))
            return false;
        break;
    case KEY_CHOICE:
        if (!read_choice(key->choices, str_trim(text), &text, out->arena, error))
            return false;
        break;
    default:
        if (str_has_char(text, '\0'))
            return fail(error, "the text holds a NUL");
    }
    json_put_str(out, NULL, text);
    return true;
}

Json value_fallback(Arena *arena, const Key *key)
{
    Buf out = buf_new(arena);
    if (!key->fallback[0] || !value_read(key, str_from(key->fallback), &out, NULL))
        return (Json){0};
    return json_written(&out);
}

static Str duration_text(Arena *arena, int64_t span_ms)
{
    static const struct {
        const char *name;
        int64_t span_ms;
    } units[] = {{"d", DAY_MS}, {"h", HOUR_MS}, {"m", MINUTE_MS}, {"s", SECOND_MS}, {"ms", 1}};
    size_t i = 0;
    while (span_ms % units[i].span_ms)
        i++;
    return arena_format(arena, "%lld%s", (long long)(span_ms / units[i].span_ms), units[i].name);
}

static Str yaml_string(Arena *arena, Json value)
{
    Str text = json_string(arena, value);
    bool plain = text.len && is_letter(text.ptr[0]) && !str_eq_nocase(text, STR("null"));
    Buf quoted = buf_new(arena);
    buf_add_char(&quoted, '\'');
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if ((unsigned char)c < ' ')
            return json_source(value);
        plain = plain && (is_alnum(c) || str_has_char(STR("._-/"), c));
        buf_add(&quoted, c == '\'' ? STR("''") : (Str){&c, 1});
    }
    buf_add_char(&quoted, '\'');
    return plain ? text : buf_str(&quoted);
}

Str value_text(Arena *arena, const Key *key, Json value)
{
    int64_t count = json_int(value, 0);
    if (key->type == KEY_DURATION)
        return duration_text(arena, count);
    if (key->type == KEY_DOLLARS)
        return arena_format(arena, "%g", (double)count / 1e6);
    if (key->type == KEY_DATE) {
        Timestamp stamp = timestamp_format(count);
        Str text = str_from(stamp.text);
        return arena_copy(arena, (count + 1) % DAY_MS ? text : str_take(text, DATE_LENGTH));
    }
    return json_kind(value) == JSON_STRING ? yaml_string(arena, value) : json_source(value);
}
