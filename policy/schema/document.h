/* A policy file, checked against the key tables and turned into JSON. */
#ifndef POLICY_SCHEMA_DOCUMENT_H
#define POLICY_SCHEMA_DOCUMENT_H

#include "base/json/json.h"
#include "policy/ruling.h"
#include "policy/schema/yaml.h"

typedef struct {
    Arena *arena;
    Str file;
    Layer layer;
    YamlNode tree;    /* for line numbers */
    Json json;        /* an object, in which every value has its key's type and shape */
    StrList warnings; /* about what was ignored */
} Document;

/* The caller fills in the first three fields. An error names the file, the line and the key. */
bool document_read(Document *document, Str text, Error *error);
/* "FILE:LINE: KEY: message" */
Str document_remark(const Document *document, const YamlNode *node, Str key, const char *message);

#endif
