/* A call's arguments, each tagged with where its value came from.
 *
 * observer/provenance/tags.h makes the tags and policy/provenance.h judges them. A tag holds no
 * policy, so a stored one can be judged again under another. `hooktally trace --help` gives the
 * JSON. */
#ifndef HOSTS_ARGUMENTS_H
#define HOSTS_ARGUMENTS_H

#include "base/json/json_write.h"

typedef enum {
    ARGUMENT_OBSERVED, /* an earlier result showed it */
    ARGUMENT_GIVEN,    /* the user typed it */
    ARGUMENT_INVENTED, /* a new name in an observed folder */
    ARGUMENT_ASSUMED,
    ARGUMENT_UNKNOWN, /* the session's facts were not to be had */
    ARGUMENT_KINDS
} ArgumentKind;

/* What the call does with the value, where that matters. */
typedef enum {
    USE_OTHER,
    USE_LINK,        /* reads from this address */
    USE_DESTINATION, /* sends or changes something there */
    USE_INSTALL,     /* installs this package */
    USE_DESTROY      /* deletes or empties this path, outside the project */
} ArgumentUse;

typedef struct {
    Str name; /* "path", "files.0.path"; for a shell operand, "command.url.0" */
    ArgumentKind kind;
    ArgumentUse use;
    bool descriptive; /* prose, a choice or an amount, and no identifier; not told if observed */
    Str digest;       /* keyed, of the normalised value */
    Str preview;      /* redacted and short; empty for a field that has a source */

    /* The source; for an invented name, its folder's. */
    int64_t source_seq;
    Str source_tool, source_field, source_call;
    bool in_text;   /* found inside free text, and not as a whole field */
    Str projection; /* how the source yields the value; empty if it holds it as it is */
    bool untrusted; /* nothing but the free text of untrusted sources vouches for it */
} ArgumentTag;

typedef struct ArgumentTags {
    LIST(ArgumentTag) list;
    int64_t untagged; /* arguments past the limit, which count as unknown */
} ArgumentTags;

Str argument_kind_name(ArgumentKind kind);
/* Adds the member `arguments`, an object by name. */
void arguments_write(const ArgumentTags *tags, Buf *out);
/* Reads that object back. */
ArgumentTags arguments_read(Arena *arena, Json arguments);

#endif
