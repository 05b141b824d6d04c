/* Patterns that are compiled on first use, once. */
#ifndef POLICY_RULES_PATTERN_H
#define POLICY_RULES_PATTERN_H

#include "base/map.h"
#include "base/text/regex.h"

typedef struct {
    Map compiled[2][2]; /* by whether they are whole, and whether they ignore case */
    bool bulk;
} Patterns;

Patterns patterns_new(Arena *arena, bool bulk);
void patterns_release(Patterns *patterns);
/* `options` may be REGEX_WHOLE or REGEX_NOCASE. A pattern that does not compile gives up. */
RegexResult patterns_test(Patterns *patterns, Str pattern, unsigned options, Str subject);

/* Whether it is only names between bars, such as "Write|Edit". */
bool pattern_is_names(Str pattern);
/* A pattern that matches `text` and nothing else. */
Str pattern_escape(Arena *arena, Str text);

#endif
