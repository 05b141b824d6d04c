/* Checking a reviewer's quotes against the session. */
#ifndef JUDGE_CITATIONS_H
#define JUDGE_CITATIONS_H

#include "judge/answer.h"
#include "judge/evidence.h"

/* Looks for each quote in the whole of the record that it cites, and failing that in the records
 * beside it and in its call, result or change; `seq` is then corrected. It sets `verified`,
 * `problem`, `file` and `line`.
 *
 * A finding is `supported` if all its quotes are verified, or if at least half are and they show
 * more than what was asked for. It fails only if a record is no longer what it was. Any thread may
 * call it. */
bool citations_check(Arena *arena, const Evidence *evidence, Answer *answer, Error *error);

#endif
