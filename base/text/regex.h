/* PCRE2 patterns, matched on bytes so that invalid UTF-8 hides nothing.
 *
 * `.` matches a line feed and `$` only the very end, so a line break cannot slip past a pattern.
 * Matching is bounded; running into a bound is REGEX_GAVE_UP, which is never "no match". */
#ifndef BASE_TEXT_REGEX_H
#define BASE_TEXT_REGEX_H

#include "base/arena.h"
#include "base/error.h"

typedef struct Regex Regex;

typedef enum {
    REGEX_SEARCH = 0,
    REGEX_WHOLE = 1, /* must match the whole subject */
    REGEX_NOCASE = 2,
    REGEX_JIT = 4 /* slow to compile and fast to match: for bulk work */
} RegexOption;

typedef enum { REGEX_NO_MATCH, REGEX_MATCH, REGEX_GAVE_UP } RegexResult;

/* NULL on a bad pattern. Only a REGEX_JIT pattern needs regex_release(). */
Regex *regex_compile(Arena *arena, Str pattern, unsigned options, Error *error);
void regex_release(Regex *regex);

RegexResult regex_test(Regex *regex, Str subject);
/* Searches from byte `start`; *found is the matched part of the subject. */
RegexResult regex_find(Regex *regex, Str subject, size_t start, Str *found);
/* A group of the last match; `ptr` is NULL if it took no part. */
Str regex_group(const Regex *regex, Str subject, unsigned group);

#endif
