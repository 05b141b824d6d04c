/* Look-ups in JSON that the scanner has accepted, so no grammar is checked here. */
#include "base/json/json.h"

#include <string.h>

#include "base/json/json_string.h"
#include "base/text/text.h"

JsonKind json_kind(Json value)
{
    switch (value.len ? value.ptr[0] : '\0') {
    case '\0': return JSON_MISSING;
    case '{': return JSON_OBJECT;
    case '[': return JSON_ARRAY;
    case '"': return JSON_STRING;
    case 'n': return JSON_NULL;
    case 't':
    case 'f': return JSON_BOOL;
    default: return JSON_NUMBER;
    }
}

static const char *end_of_string(const char *opening, const char *end)
{
    for (const char *quote = opening;
         (quote = memchr(quote + 1, '"', (size_t)(end - quote - 1)));) {
        const char *before = quote;
        while (before[-1] == '\\')
            before--;
        if ((quote - before) % 2 == 0)
            return quote + 1;
    }
    return end;
}

static const char *end_of_container(const char *at, const char *end)
{
    for (size_t depth = 0; at < end;) {
        char c = *at;
        at = c == '"' ? end_of_string(at, end) : at + 1;
        if (c == '{' || c == '[')
            depth++;
        else if ((c == '}' || c == ']') && --depth == 0)
            break;
    }
    return at;
}

static const char *end_of_value(const char *at, const char *end)
{
    if (*at == '"')
        return end_of_string(at, end);
    if (*at == '{' || *at == '[')
        return end_of_container(at, end);
    while (at < end && *at != ',' && *at != '}' && *at != ']' && !json_is_space(*at))
        at++;
    return at;
}

JsonCursor json_each(Json container)
{
    JsonKind kind = json_kind(container);
    if (kind != JSON_OBJECT && kind != JSON_ARRAY)
        return (JsonCursor){0};
    return (JsonCursor){.position = container.ptr + 1,
                        .end = container.ptr + container.len - 1,
                        .in_object = kind == JSON_OBJECT};
}

static Json take_value(JsonCursor *cursor)
{
    const char *start = cursor->position;
    while (start != cursor->end && (*start == ',' || *start == ':' || json_is_space(*start)))
        start++;
    if (start == cursor->end)
        return (Json){0};
    cursor->position = end_of_value(start, cursor->end);
    return (Json){start, (size_t)(cursor->position - start)};
}

bool json_next(JsonCursor *cursor)
{
    if (cursor->in_object)
        cursor->key = take_value(cursor);
    cursor->value = take_value(cursor);
    return json_exists(cursor->value);
}

size_t json_count(Json container)
{
    size_t count = 0;
    for (JsonCursor at = json_each(container); json_next(&at);)
        count++;
    return count;
}

Json json_get_str(Json object, Str key)
{
    for (JsonCursor at = json_each(object); at.in_object && json_next(&at);)
        if (json_is_str(at.key, key))
            return at.value;
    return (Json){0};
}

Json json_get(Json object, const char *key)
{
    return json_get_str(object, str_from(key));
}

static Json item_at(Json array, Str position)
{
    int64_t left = 0;
    if (str_to_int(position, &left))
        for (JsonCursor at = json_each(array); json_next(&at);)
            if (left-- == 0)
                return at.value;
    return (Json){0};
}

Json json_at(Json value, const char *path)
{
    for (Str rest = str_from(path), step; str_next(&rest, '.', &step);)
        value = json_kind(value) == JSON_ARRAY ? item_at(value, step) : json_get_str(value, step);
    return value;
}

void json_pick(Json object, const char *keys, Json *values)
{
    Str names[48];
    size_t count = 0;
    for (Str rest = str_from(keys); rest.len; values[count++] = (Json){0})
        if (count == COUNT_OF(names) || !str_next(&rest, ' ', &names[count]))
            fatal("too many keys to pick");
    for (JsonCursor at = json_each(object); at.in_object && json_next(&at);) {
        Str raw = json_raw_string(at.key);
        bool escaped = str_has_char(raw, '\\');
        for (size_t i = 0; i < count; i++)
            if ((escaped || raw.len == names[i].len) && !json_exists(values[i]) &&
                json_is_str(at.key, names[i]))
                values[i] = at.value;
    }
}

Str json_raw_string(Json value)
{
    return json_kind(value) == JSON_STRING ? (Str){value.ptr + 1, value.len - 2} : STR("");
}

Str json_string(Arena *arena, Json value)
{
    Str rest = json_raw_string(value);
    size_t escape = str_find_char(rest, '\\');
    if (escape == STR_NOT_FOUND)
        return rest;
    Buf text = buf_new(arena);
    buf_reserve(&text, rest.len);
    for (; escape != STR_NOT_FOUND; escape = str_find_char(rest, '\\')) {
        buf_add(&text, str_take(rest, escape));
        rest = str_skip(rest, escape);
        utf8_encode(&text, json_read_character(&rest));
    }
    buf_add(&text, rest);
    return buf_str(&text);
}

Str json_get_string(Arena *arena, Json object, const char *key)
{
    return json_string(arena, json_get(object, key));
}

bool json_is_str(Json value, Str text)
{
    Str rest = json_raw_string(value);
    if (json_kind(value) != JSON_STRING || rest.len < text.len)
        return false;
    while (rest.len && text.len) {
        uint32_t code = 0;
        size_t length = 1;
        if (rest.ptr[0] != '\\') {
            if (rest.ptr[0] != text.ptr[0])
                return false;
            rest = (Str){rest.ptr + 1, rest.len - 1};
        } else if (!(length = utf8_decode(text, &code)) || json_read_character(&rest) != code) {
            return false;
        }
        text = (Str){text.ptr + length, text.len - length};
    }
    return rest.len == 0 && text.len == 0;
}

bool json_is(Json value, const char *text)
{
    return json_is_str(value, str_from(text));
}

bool json_is_true(Json value)
{
    return value.len > 0 && value.ptr[0] == 't';
}

int64_t json_int(Json value, int64_t fallback)
{
    int64_t number = 0;
    return str_to_int(json_source(value), &number) ? number : fallback;
}

bool json_next_token(Str *rest, Json *token)
{
    while (rest->len && json_is_space(rest->ptr[0]))
        *rest = str_skip(*rest, 1);
    if (rest->len == 0)
        return false;
    char c = rest->ptr[0];
    bool punctuation = c == '{' || c == '}' || c == '[' || c == ']' || c == ':' || c == ',';
    const char *end = punctuation ? rest->ptr + 1 : end_of_value(rest->ptr, rest->ptr + rest->len);
    *token = (Json){rest->ptr, (size_t)(end - rest->ptr)};
    *rest = str_skip(*rest, token->len);
    return true;
}
