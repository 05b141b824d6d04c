/* The part of the decision that rests on what is kept.
 *
 * The gate looks at the files and leaves what it found in the World, as answers to the questions
 * below. So they are stored with the call, and a call that has none is judged without them. */
#ifndef POLICY_KEEP_H
#define POLICY_KEEP_H

#include "policy/load/policy.h"
#include "policy/subject.h"

#define RULE_UNKEPT "work.unkept"

/* About a path that the call changes: it holds uncommitted work; and which of that has no copy. */
#define FACT_UNSAVED STR("unsaved")
#define FACT_UNKEPT STR("unkept")
/* About its git commands: how many files they would discard changes in, and that all are kept. */
#define FACT_AT_STAKE STR("at-stake")
#define FACT_ALL_KEPT STR("all-kept")

typedef enum {
    DISCARDS_NOTHING,
    DISCARDS_TRACKED,
    DISCARDS_UNTRACKED,
    DISCARDS_UNSEEN /* it may lose, or bring in to be lost, what a scan does not show */
} Discard;

Discard keep_discard_of(const Command *command);

/* Before the rules: gives paths the trait `unsaved`. */
void keep_mark_unsaved(const Subject *subject);
/* After them: adds RULE_UNKEPT, says what a git discard puts at stake, and applies `keep.relax`. */
void keep_judge(const Policy *policy, const Subject *subject, int64_t now_ms, Ruling *ruling);

#endif
