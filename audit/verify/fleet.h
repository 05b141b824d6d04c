/* Verifying many machines' anchors and bundles together. A machine is a log: one origin. */
#ifndef AUDIT_VERIFY_FLEET_H
#define AUDIT_VERIFY_FLEET_H

#include "audit/verify/audit.h"

typedef struct {
    const Roster *roster; /* with no keys, each machine's own are taken from its bundles */
    int64_t silent_before_ms;
    /* Those in force: each the text of a policy file, or the digest of a whole snapshot. */
    StrList policies;
} FleetRules;

typedef struct {
    Str origin, label;
    AnchorList anchors; /* and its bundles' own checkpoints */
    LIST(Archive *) archives;

    bool unlisted; /* no key for it is known, so nothing else was checked */
    bool silent, old_policy, forked;
    ProblemList problems;
    int64_t anchor_count, heard_ms;
    int64_t sessions, open, unbundled; /* the last: sealed, but in none of its bundles */
    int64_t missing_policies;
    ChainCheck total; /* over the fullest copy of each session */
} Machine;

typedef struct {
    LIST(Machine) machines; /* by origin, those on the roster that sent nothing included */
    ProblemList strays;     /* files that belong to no machine that can be named */
} Fleet;

/* Whether it shows that a machine signed two histories. */
bool problem_is_fork(const Problem *problem);
Fleet fleet_verify(Arena *arena, const Source *source, const AnchorSet *anchors,
                   const FleetRules *rules);

#endif
