/* One call being tried against the rules. Private to the engine. */
#ifndef POLICY_RULES_TRIAL_H
#define POLICY_RULES_TRIAL_H

#include "policy/load/layers.h"
#include "policy/rules/needs.h"
#include "policy/subject.h"

/* One field's texts. `starts` has an offset for each command or path, and one for the end. */
typedef struct {
    Haystack haystack;
    size_t *starts;
} Texts;

typedef struct {
    const Policy *policy;
    const Subject *subject;
    Arena *arena;
    int64_t now_ms;
    Verdict *verdict;
    ToolCalls parts;           /* the plain calls that a compound one amounts to */
    Texts *texts[FIELD_COUNT]; /* gathered on first use */
    bool gave_up;
} Trial;

/* Where a rule fired. Either may be NULL. */
typedef struct {
    const Command *command;
    const PathEffect *path;
} Hit;

const Texts *trial_texts(Trial *trial, Field field);

/* These take a pattern as a JSON string, and set `gave_up` if it runs into a limit. */
bool trial_matches(Trial *trial, Json pattern, unsigned options, Str text);
/* A folder is also tried with a final slash, if the pattern ends in one. */
bool trial_matches_path(Trial *trial, Json pattern, Str path, bool folder);
/* `name` is a field of the tool's input. */
bool trial_matches_input(Trial *trial, const ToolCall *call, Json pattern, Str name);
/* Empty if it is not known. */
Str trial_cwd(const Trial *trial, Hit hit);

/* Adds the finding to the verdict, or to what was excepted; true in the first case. */
bool trial_report(Trial *trial, const PolicyFile *source, Finding finding, Hit hit);

#endif
