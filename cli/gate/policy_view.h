/* What the verbs that look at policy share. */
#ifndef CLI_GATE_POLICY_VIEW_H
#define CLI_GATE_POLICY_VIEW_H

#include "cli/verb.h"
#include "policy/claims/claims.h"
#include "policy/load/layers.h"
#include "policy/subject.h"

/* clang-format off */
#define OPTION_CWD {"cwd", "FOLDER", "act as if started in this folder", 'C'}
#define OPTION_POLICY {"policy", "FILE", "use this file in place of your own policy file", 0}
/* clang-format on */

/* The folder that --cwd names, else the working directory. */
Str view_folder(const Invocation *invocation);
/* The policy for `folder`, with `file` (which may be empty) for the user's. It writes nothing, and
 * prints the policy's problem and warnings on stderr unless `told` already holds them. */
Policy *view_load(Arena *arena, Str folder, Str file, Map *told);

/* The facts that claims made in `folder` would need, and that nobody has supplied. */
MissingFacts view_missing_facts(Arena *arena, const Policy *policy, Str folder);

/* Writes the managed file's compiled form and last good version beside it, if they are out of date
 * and this user may. Users' hooks cannot. True if it wrote them. */
bool view_keep_managed(Arena *arena);
#define MANAGED_KEPT "The managed policy is compiled, and kept as its last good version."

/* Prints `value`, whose keys are in the section at `path`, as indented YAML. */
void view_print_yaml(Arena *arena, Str path, Json value, int indent);

/* Prints the commands and paths as rules see them. */
void explain_subject(const Subject *subject);
/* Prints the decision, what the call would do, and each rule's grounds. */
void explain_ruling(const Policy *policy, const Subject *subject, const Ruling *ruling);
/* The same as members of a JSON object. */
void explain_as_json(const Policy *policy, const Subject *subject, const Ruling *ruling, Buf *out);

#endif
