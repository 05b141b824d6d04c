/* The self-protection rules that are code. Private to the engine and the verbs that show it. */
#ifndef POLICY_PROTECT_GUARDS_H
#define POLICY_PROTECT_GUARDS_H

#include "policy/rules/matcher.h"

typedef enum {
    GUARD_NONE,
    GUARD_STATE,
    GUARD_KEYS,
    GUARD_KEPT,
    GUARD_UNDO,
    GUARD_POLICY,
    GUARD_EXECUTABLE,
    GUARD_COPY,
    GUARD_VERB,
    GUARD_REVIEWER,
    GUARD_ENVIRONMENT,
    GUARD_ARGUMENTS,
    GUARD_SETTINGS,
    GUARD_HOOKS_OFF,
    GUARD_COUNT
} Guard;

Finding guard_finding(Guard guard);
void guards_judge(Matcher *matcher);

/* Which guard stops this use of a path. */
Guard guard_for_path(const Matcher *matcher, const PathEffect *effect);
/* For a change to `file`, which is a host's settings file. */
Guard guard_for_settings(const Matcher *matcher, const PathEffect *effect, Str file);
/* The text of such a file; empty if it cannot be read. */
Str guard_read_settings(Arena *arena, Str file);

#endif
