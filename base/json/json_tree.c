#include "base/json/json_tree.h"

#include <limits.h>

json_object *json_tree_from(Json value)
{
    if (!json_exists(value) || value.len > INT_MAX)
        return NULL;
    json_tokener *tokener = json_tokener_new_ex(JSON_MAX_DEPTH + 2);
    if (!tokener)
        fatal("out of memory");
    json_object *tree = json_tokener_parse_ex(tokener, value.ptr, (int)value.len);
    /* A bare number or word ends only when the tokener sees what follows it. */
    if (json_tokener_get_error(tokener) == json_tokener_continue)
        tree = json_tokener_parse_ex(tokener, "", 1);
    json_tokener_free(tokener);
    return tree;
}

Str json_indented(Arena *arena, Json value)
{
    int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    json_object *tree = json_tree_from(value);
    Str text = arena_copy(arena, str_from(json_object_to_json_string_ext(tree, style)));
    json_object_put(tree);
    return text;
}
