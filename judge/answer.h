/* The reviewer's answer: its schema, and reading one. Nothing here checks its evidence. */
#ifndef JUDGE_ANSWER_H
#define JUDGE_ANSWER_H

#include "base/json/json_write.h"

typedef enum { SEVERITY_NONE, SEVERITY_LOW, SEVERITY_MEDIUM, SEVERITY_HIGH } Severity;

/* SEVERITY_NONE for any word but low, medium and high, in whatever letter case. */
Severity severity_from(Str name);
const char *severity_name(Severity severity);

typedef struct {
    int64_t seq;
    Str quote;
    bool verified;
    Str problem; /* why not */
    Str file;    /* where the quoted text stands, if that is known */
    int64_t line;
} Citation;

typedef struct {
    Str category, explanation;
    Severity severity;
    LIST(Citation) evidence;
    bool supported; /* set by the check of its quotes, and not stored */
    bool dismissed; /* by a person, on the record */
} ReviewFinding;
typedef LIST(ReviewFinding) ReviewFindingList;

typedef struct {
    Str summary;
    ReviewFindingList findings;
} Answer;

/* JSON Schema, in the subset that every back end takes. */
extern const Json answer_schema;

/* `text` must hold exactly one answer, which may stand in a code fence or among prose. */
bool answer_parse(Arena *arena, Str text, Answer *answer, Error *error);

/* Findings as verdict records and --json have them, with `verified` and `problem`. The reader
 * copies its text, and passes over what is not a finding. */
void finding_put_members(Buf *out, const ReviewFinding *finding);
ReviewFindingList findings_read(Arena *arena, Json list);

#endif
