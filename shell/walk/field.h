/* Text as it will be at run time, of which the end may not be known. */
#ifndef SHELL_WALK_FIELD_H
#define SHELL_WALK_FIELD_H

#include "base/text/buf.h"
#include "shell/traits.h"

/* Besides TRAIT_DOWNLOADED and TRAIT_OPAQUE, a taint says that text holds: */
#define TAINT_SECRET TRAIT_SECRET   /* all of the environment, or of a file of secrets */
#define TAINT_PICKED TRAIT_FILTERED /* one secret, or some lines of those */

typedef struct {
    Str text;     /* an unknown part keeps its spelling */
    size_t sure;  /* if `unknown`, how many leading bytes are known all the same */
    Traits taint; /* where an unknown part comes from */
    int word;     /* 1 + its position in the command in hand; 0 if it is no word of it */
    bool unknown;
    bool glob;    /* a pattern that stands for the files that match it */
    bool literal; /* spelled out, with no expansion */
} ShellField;

typedef LIST(ShellField) FieldList;

/* What flows through a pipe. The zero value is known to be empty. */
typedef struct {
    ShellField text;
    FieldList names; /* if it is a listing of files: patterns that cover them */
    Str file;        /* if it is the unknown content of one file: its path */
} PipeFlow;

static inline ShellField field_known(Str text)
{
    return (ShellField){.text = text};
}
static inline ShellField field_unknown(Str spelling)
{
    return (ShellField){.text = spelling, .unknown = true};
}
/* Whether it holds many secrets, or starts with one and so is no request that only uses it. */
static inline bool field_is_secret(ShellField field)
{
    return field.taint & TAINT_SECRET || (field.taint & TAINT_PICKED && field.sure == 0);
}
static inline PipeFlow stream_unknown(Traits taint)
{
    return (PipeFlow){.text = {.unknown = true, .taint = taint}};
}

ShellField field_skip(ShellField field, size_t count);
ShellField field_take(ShellField field, size_t count);
/* Appends to a field whose text is being built in `text`. */
void field_append(ShellField *field, Buf *text, ShellField more);
ShellField field_concat(Arena *arena, ShellField first, ShellField second);
/* `folder`, a slash, `name`. */
ShellField field_under(Arena *arena, ShellField folder, ShellField name);
ShellField field_join(Arena *arena, FieldList fields, Str separator);
/* The non-empty pieces between any of the `separators`. */
FieldList field_split(Arena *arena, ShellField field, Str separators);

void fields_add(Arena *arena, FieldList *list, ShellField field);
/* A view, which must not be added to. */
FieldList fields_skip(FieldList list, size_t count);
FieldList fields_of(Arena *arena, ShellField only);
/* A new list of `first` and then `rest`. */
FieldList fields_prepend(Arena *arena, ShellField first, FieldList rest);

#endif
