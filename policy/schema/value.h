/* One value of a policy key: from what a person wrote to JSON, and back. */
#ifndef POLICY_SCHEMA_VALUE_H
#define POLICY_SCHEMA_VALUE_H

#include "base/json/json_write.h"
#include "policy/schema/keys.h"

/* Adds the JSON for `text`, which has the type of `key`, or says what is wrong with it. */
bool value_read(const Key *key, Str text, Buf *out, Error *error);
/* The key's default; missing if it has none. */
Json value_fallback(Arena *arena, const Key *key);
/* A value as it would be written in YAML. */
Str value_text(Arena *arena, const Key *key, Json value);
/* Whether an array holds this string. */
bool value_lists(Json list, Str text);
/* The position of `word` among space-separated `choices`, or -1. */
int choice_position(const char *choices, Str word);

#endif
