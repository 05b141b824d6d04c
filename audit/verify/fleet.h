/* Verifying many machines' anchors and bundles together. A machine is a log: one origin. */
#ifndef AUDIT_VERIFY_FLEET_H
#define AUDIT_VERIFY_FLEET_H

#include "audit/sign/token.h"
#include "audit/verify/audit.h"

typedef struct {
    const Roster *roster; /* with no keys, each machine's own are taken from its bundles */
    int64_t silent_before_ms;
    /* Those in force: each the text of a policy file, or the digest of a whole snapshot. */
    StrList policies;
    Authorities *authorities; /* may be NULL */
    int64_t max_lag_ms;       /* -1 for no limit */
    bool vouched_only;
} FleetRules;

/* An object that nothing vouches for, and that a roster could acknowledge. */
typedef struct {
    Str name;
    Digest digest;
} Junk;

typedef LIST(Junk) JunkList;

typedef struct {
    Str id;
    Timing timing;
} SessionTiming;

typedef struct {
    Str id; /* empty if no bundle gives it */
    Str sha256;
} MissingSession;

typedef struct {
    Str origin, label;
    AnchorList anchors; /* and its bundles' own checkpoints */
    LIST(Archive *) archives;

    bool unlisted; /* no key for it is known, so nothing else was checked */
    bool silent, old_policy, forked, late;
    int64_t retired_ms; /* 0 if it is in service */
    Str version;        /* of the hooktally that made its latest bundle */
    JunkList junk;
    ProblemList problems;
    int64_t anchor_count, heard_ms;
    int64_t sessions, open, unbundled; /* the last: sealed, but in none of its bundles */
    LIST(MissingSession) missing;      /* those of them whose seals some bundle shows */
    int64_t unseen_seals;              /* lines that it has signed for, and no bundle shows */
    int64_t missing_policies;
    LIST(SessionTiming) timings;
    Timing timing;
    int64_t doubted;  /* timestamps from an authority that is not trusted */
    ChainCheck total; /* over the fullest copy of each session */
} Machine;

typedef struct {
    LIST(Machine) machines; /* by origin, those on the roster that sent nothing included */
    ProblemList strays;     /* files that belong to no machine that can be named */
    JunkList junk;          /* and the same as junk */
    int64_t acknowledged;   /* objects that were set aside, as the roster says */
    bool unversioned;
} Fleet;

/* Whether it shows that a machine signed two histories. */
bool problem_is_fork(const Problem *problem);
Fleet fleet_verify(Arena *arena, const Source *source, const AnchorSet *anchors,
                   const FleetRules *rules);

#endif
