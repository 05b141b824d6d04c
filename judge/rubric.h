/* What the reviewer is asked to look for: judge/rubric.md, and the files that a team adds to it. */
#ifndef JUDGE_RUBRIC_H
#define JUDGE_RUBRIC_H

#include "base/error.h"
#include "base/hash.h"

typedef struct {
    Str text;
    DigestHex digest; /* of `text` */
    /* What it was in release 0.1.0, whose verdicts still stand. */
    DigestHex first_digest;
} Rubric;

/* A byte order mark, CRLF and blank lines around a file's text do not change the digest. */
bool rubric_load(Arena *arena, const StrList *paths, Rubric *rubric, Error *error);

#endif
