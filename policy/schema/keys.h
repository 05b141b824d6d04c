/* The keys of a policy file.
 *
 * These tables drive validation, "did you mean", the merging of layers, the JSON Schema and the
 * reference in docs/policy.md. A table is flat and holds no pointers, so it costs a hook nothing
 * until it is read. A key's path names its sections: "provenance.enforce". A section comes before
 * its keys, and list positions and map names are no part of a path. Each table ends with an
 * empty path.
 *
 * policy_setting() gives the merged value, as JSON of the type noted below. */
#ifndef POLICY_SCHEMA_KEYS_H
#define POLICY_SCHEMA_KEYS_H

#include "base/text/str.h"
#include "shell/traits.h"

typedef enum {
    KEY_SECTION,  /* an object of the keys below it */
    KEY_BOOL,     /* true or false */
    KEY_INTEGER,  /* a number from `least` to `most` */
    KEY_DURATION, /* written "15m"; a number of milliseconds */
    KEY_SIZE,     /* written "64KiB" or "2MB"; a number of bytes */
    KEY_DATE,     /* written "2027-01-31", which means that day's end in UTC; milliseconds */
    KEY_DOLLARS,  /* written "0.30"; a number of millionths */
    KEY_REGEX,    /* a string that compiles */
    KEY_CHOICE,   /* a string: one of `choices` */
    KEY_TEXT,     /* a string */
    KEY_ANY       /* whatever was written */
} KeyType;

typedef enum {
    SHAPE_ONE,
    SHAPE_LIST, /* an array; a lone value is read as a list of one */
    SHAPE_MAP   /* an object whose names the user picks */
} KeyShape;

/* Which files may set a key, and all below it. Elsewhere it is ignored, with a warning. */
typedef enum {
    SCOPE_ANY,
    SCOPE_OWNER,  /* not a project's, trusted or not: commands, back ends, anchors, addresses */
    SCOPE_MANAGED /* the administrator's alone */
} KeyScope;

/* How layers combine. A file is "restrained" if it is an untrusted project's, or if it is not the
 * managed one and that sets anything in the same top-level section. */
typedef enum {
    /* The managed value, else a trusted project's, else the user's. Maps merge by name. */
    MERGE_NEAREST,
    /* The same for a key that loosens, such as an allow list: a restrained file has no say. */
    MERGE_GRANT,
    /* Higher is stricter: true, a larger number, a later choice. The nearest value holds, but a
     * restrained file can only raise the one in force, or else `fallback`. */
    MERGE_HIGHEST,
    MERGE_LOWEST,
    /* More is stricter, so every file adds: lists are joined, patterns become alternatives. */
    MERGE_UNION
} KeyMerge;

typedef struct {
    char path[48];
    KeyType type;
    KeyShape shape;
    KeyScope scope;
    KeyMerge merge;
    bool required;
    bool shorthand;      /* a section: a lone value or list stands for its first key */
    int64_t least, most; /* KEY_INTEGER; a `most` of 0 is no limit */
    /* Separated by spaces; for KEY_TEXT, words that draw a warning. The traits are the most. */
    char choices[sizeof TRAIT_NAMES];
    char fallback[48]; /* the default as one would write it; policy_setting() does not give it */
    char help[200];    /* one sentence */
} Key;

extern const Key core_keys[], gate_keys[], provenance_keys[], claims_keys[], audit_keys[],
    review_keys[], keep_keys[];

/* Visits the keys directly inside the section at `path`, which is empty for the top:
 *     for (KeyCursor at = keys_in(path); key_next(&at);) use(at.key); */
typedef struct {
    const Key *key;
    Str section;
    size_t table;
} KeyCursor;
KeyCursor keys_in(Str path);
bool key_next(KeyCursor *cursor);

/* The key `name` of the section at `path`; NULL if there is none. */
const Key *key_find(Str path, Str name);
/* Whether its value is a pattern for the whole of a tool's name. */
bool key_names_tools(const Key *key);
/* The last part of its path. */
Str key_name(const Key *key);

#endif
