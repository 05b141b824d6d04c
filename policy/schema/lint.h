/* Mistakes that the key tables cannot see, above all a rule that could never fire. */
#ifndef POLICY_SCHEMA_LINT_H
#define POLICY_SCHEMA_LINT_H

#include "base/map.h"
#include "policy/schema/document.h"

#define RULE_COMMAND_KEYS "program command canonical unless script branch"
#define RULE_PATH_KEYS "path path_unless access place"

bool rule_has_any(Json rule, const char *keys);

/* These fail on what is surely wrong, and add to the document's warnings what only may be. `ids`
 * collects the rules seen so far. */
bool lint_rule(Document *document, const YamlNode *node, Json rule, Map *ids, Error *error);
bool lint_settings(Document *document, Error *error);

#endif
