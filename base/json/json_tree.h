/* JSON as json-c trees, for documents that are laid out for people.
 *
 * A tree forgets repeated keys and cuts keys at a NUL, so it is only ever built from text that the
 * strict scanner accepted, and nothing is hashed or decided from one. */
#ifndef BASE_JSON_JSON_TREE_H
#define BASE_JSON_JSON_TREE_H

#include <json-c/json.h>

#include "base/json/json.h"

/* The caller releases the tree with json_object_put(). NULL stands for null or missing. */
json_object *json_tree_from(Json value);
/* `value` with two-space indentation. */
Str json_indented(Arena *arena, Json value);

#endif
