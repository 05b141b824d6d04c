/* One call being tried against the rules. Private to the engine. */
#ifndef POLICY_RULES_MATCHER_H
#define POLICY_RULES_MATCHER_H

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
    Ruling *ruling;
    ToolCalls parts;           /* the plain calls that a compound one amounts to */
    Texts *texts[FIELD_COUNT]; /* gathered on first use */
    bool gave_up;
} Matcher;

/* Where a rule fired. Either may be NULL. */
typedef struct {
    const Command *command;
    const PathEffect *path;
} Hit;

const Texts *matcher_texts(Matcher *matcher, Field field);

/* These take a pattern as a JSON string, and set `gave_up` if it runs into a limit. */
bool matcher_test(Matcher *matcher, Json pattern, unsigned options, Str text);
/* A folder is also tried with a final slash, if the pattern ends in one. */
bool matcher_test_path(Matcher *matcher, Json pattern, Str path, bool folder);
/* A working folder, as it is spelled or with links followed. */
bool matcher_test_folder(Matcher *matcher, Json pattern, Str folder);
/* `name` is a field of the tool's input. */
bool matcher_test_input(Matcher *matcher, const ToolCall *call, Json pattern, Str name);
/* Empty if it is not known. */
Str matcher_cwd(const Matcher *matcher, Hit hit);

/* Adds the finding to the ruling, or to what was excepted; true in the first case. */
bool matcher_report(Matcher *matcher, const PolicyFile *source, Finding finding, Hit hit);

#endif
