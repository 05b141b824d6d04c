/* Changing one member of an object, while every other key and value keeps its own bytes. */
#ifndef BASE_JSON_JSON_MEMBER_H
#define BASE_JSON_JSON_MEMBER_H

#include "base/json/json.h"

/* `object` with the member `name` replaced, or added last. A missing `value` removes it. Anything
 * that is no object counts as an empty one. */
Json json_with(Arena *arena, Json object, const char *name, Json value);

#endif
