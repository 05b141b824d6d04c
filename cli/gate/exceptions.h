/* Exceptions as a person would write them: for `check` to offer, and `approve --always` to add. */
#ifndef CLI_GATE_EXCEPTIONS_H
#define CLI_GATE_EXCEPTIONS_H

#include "policy/load/policy.h"
#include "policy/subject.h"

/* Adds the narrowest exceptions that let the call past the finding's rule, each as one line of
 * YAML that ends with `terms`. False if the user can make none. */
bool exceptions_suggest(const Policy *policy, Subject subject, Finding finding, Str terms,
                        StrList *list);
/* One such term: ", reason: 'Why not.'" */
Str exception_term(Arena *arena, const char *key, Str value);

/* Adds them to the text of a policy file, and keeps its comments and layout. Load the result
 * before you save it: an unusual layout can make it invalid. */
bool exceptions_insert(Arena *arena, Str file, Str *text, const StrList *exceptions, Error *error);

#endif
