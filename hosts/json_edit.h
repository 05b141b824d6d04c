/* Edits to a JSON file that leave every other byte, comments included, as it was.
 *
 * A container is a view inside `root`, and lasts until the next edit. */
#ifndef HOSTS_JSON_EDIT_H
#define HOSTS_JSON_EDIT_H

#include "base/json/json.h"

typedef struct {
    Arena *arena;
    Str text;  /* the file */
    Str plain; /* the same with comments blanked */
    Json root;
} JsonDocument;

/* Text with no value in it gets an empty object. */
bool json_document_open(Arena *arena, Str text, JsonDocument *document, Error *error);
/* Adds a last item, or a last member (`"key": value`), on a line of its own. */
void json_document_append(JsonDocument *document, Json container, Str item);
/* Removes the item or member that has this value, and its comma. */
void json_document_remove(JsonDocument *document, Json container, Json value);

#endif
