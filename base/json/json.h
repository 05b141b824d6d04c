/* Reading JSON in place.
 *
 * json_parse() checks text strictly (RFC 8259) and gives a Json: a view of the value's own bytes.
 * Every other function takes views that came from it and builds no tree, so nothing that the text
 * says is lost. A missing value is the zero Json, and looking inside a missing value or one of the
 * wrong kind gives a missing value again, so look-ups chain without checks.
 *
 * A look-up scans its object. To read several members of a large one, use json_pick(). */
#ifndef BASE_JSON_JSON_H
#define BASE_JSON_JSON_H

#include "base/arena.h"
#include "base/error.h"

enum { JSON_MAX_DEPTH = 512 };

typedef struct {
    const char *ptr;
    size_t len;
} Json;

#define JSON_LITERAL(text) ((Json){"" text, sizeof(text) - 1})

typedef enum {
    JSON_MISSING,
    JSON_NULL,
    JSON_BOOL,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT
} JsonKind;

/* One value, with nothing but white space around it. Invalid UTF-8 and lone surrogates inside
 * strings are let through; the writer repairs them. */
bool json_parse(Str text, Json *value, Error *error);
/* The same, but also refuses a repeated key and a NUL in a key, which two readers could take
 * differently. For text that a decision or a proof rests on. */
bool json_parse_unambiguous(Str text, Json *value, Error *error);
/* Takes the first of several values from *rest. */
bool json_parse_next(Str *rest, Json *value, Error *error);

JsonKind json_kind(Json value);
static inline bool json_exists(Json value)
{
    return value.len > 0;
}
static inline Str json_source(Json value)
{
    return (Str){value.ptr, value.len};
}

/* The first member named `key`. */
Json json_get(Json object, const char *key);
Json json_get_str(Json object, Str key);
/* Follows keys and array positions that dots separate: "choices.0.message". */
Json json_at(Json value, const char *path);
/* Fills values[i] for the i-th of the space-separated `keys`, in one pass. */
void json_pick(Json object, const char *keys, Json *values);

/* Visits an object's members or an array's items:
 *     for (JsonCursor at = json_each(value); json_next(&at);) use(at.key, at.value); */
typedef struct {
    Json key; /* a JSON string; missing in an array */
    Json value;
    const char *position, *end;
    bool in_object;
} JsonCursor;
JsonCursor json_each(Json container);
bool json_next(JsonCursor *cursor);
size_t json_count(Json container);

/* A string's text; empty for any other kind. It borrows the JSON's bytes if it has no escapes. */
Str json_string(Arena *arena, Json value);
Str json_get_string(Arena *arena, Json object, const char *key);
/* A string's bytes between the quotes, escapes left in: enough for names, ids and digests. */
Str json_raw_string(Json value);
/* Whether it is a string with this text. */
bool json_is(Json value, const char *text);
bool json_is_str(Json value, Str text);
bool json_is_true(Json value);
/* A whole number that fits, else `fallback`. */
int64_t json_int(Json value, int64_t fallback);

/* Takes the next token of a checked value's source from *rest: a scalar (keys too) or one of the
 * characters {}[]:, This walks any depth in linear time. */
bool json_next_token(Str *rest, Json *token);

#endif
