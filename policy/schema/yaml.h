/* YAML as a tree that remembers its lines.
 *
 * Only what reads one way is accepted: no aliases, tags, repeated keys, second documents, or line
 * breaks that an editor does not show. Every error starts with "FILE:LINE: ". */
#ifndef POLICY_SCHEMA_YAML_H
#define POLICY_SCHEMA_YAML_H

#include "base/arena.h"
#include "base/error.h"

enum { YAML_MAX_DEPTH = 32 };

typedef enum { YAML_NODE_EMPTY, YAML_NODE_SCALAR, YAML_NODE_LIST, YAML_NODE_MAP } YamlNodeKind;

typedef struct YamlNode {
    YamlNodeKind kind;
    int line;   /* of its key, if it has one */
    Str key;    /* empty in a list */
    Str text;   /* YAML_NODE_SCALAR */
    char style; /* how a scalar was written: ' " | or 0 for plain */
    LIST(struct YamlNode) children;
} YamlNode;

/* A file of nothing but comments gives YAML_NODE_EMPTY. */
bool yaml_read(Arena *arena, Str file, Str text, YamlNode *root, Error *error);
/* NULL if `map` has no such key. */
const YamlNode *node_get(const YamlNode *map, const char *key);

#endif
