/* The strings and numbers of a tool's input or output, each with its path. */
#ifndef OBSERVER_PROVENANCE_FIELDS_H
#define OBSERVER_PROVENANCE_FIELDS_H

#include "base/json/json.h"

enum { FIELDS_MAX_DEPTH = 32 };

/* Valid during the visit. */
typedef struct {
    Str path;        /* "files.0" */
    Str name;        /* of the nearest member: "files" */
    Str text;        /* without the white space around it; never empty */
    int64_t ordinal; /* counts from 1 */
    bool in_list;    /* it lies in an item of an array */
    bool is_carrier; /* the result's own text, such as stdout, and no member of its data */
    bool is_content; /* it is, or lies inside, a member that people write freely */
} ToolField;

/* False ends the walk. */
typedef bool FieldVisitor(void *context, const ToolField *field);

/* False if something lay too deep to be visited. */
bool fields_of_input(Arena *arena, Json input, FieldVisitor *visit, void *context);
/* Also enters content blocks, and text that is wholly JSON. A tool that `is_foreign` to the host
 * may also answer in YAML, and its answer may be wrapped once more. */
void fields_of_output(Arena *arena, Json output, bool is_foreign, FieldVisitor *visit,
                      void *context);

/* `text` as JSON if it is YAML as programs write it, and not prose with a colon; else missing. */
Json fields_from_yaml(Arena *arena, Str text);

#endif
