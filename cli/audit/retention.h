/* Dropping the bodies of old sessions, for `prune` and for the policy's `retention`. */
#ifndef CLI_AUDIT_RETENTION_H
#define CLI_AUDIT_RETENTION_H

#include "audit/bundle/erase.h"
#include "base/json/json_write.h"
#include "policy/load/policy.h"

/* Fails if the policy forbids `verb`, which is "erase" or "prune", or did not load. */
bool retention_allows(const Policy *policy, const char *verb, Error *error);

typedef struct {
    int64_t max_age_ms, max_bytes; /* -1 for no limit */
    bool from_policy; /* so nobody has just asked for this size, and it may be out of reach */
    bool unattended;  /* spare the sessions that may still be running */
    Str spared;       /* and this one */
} Limits;
Limits retention_limits(const Policy *policy);

typedef struct {
    ErasePlanList plans; /* the longest idle first */
    int64_t bodies, bytes;
    StrList idle;        /* sessions whose caches go */
    int64_t cache_bytes; /* and what those hold */
    int64_t bytes_after; /* what the ledgers and the other sessions' caches will then hold */
    bool out_of_reach;   /* heads alone exceed the policy's size, so no body goes for its sake */
    StrList refused;     /* a line for each session that is due but cannot be pruned */
} Pruning;

/* A session whose bundle is still to be sent is never due. */
bool pruning_plan(Arena *arena, Home *home, Limits limits, Pruning *pruning, Error *error);
bool pruning_apply(Home *home, const Pruning *pruning, EraseAct act, Error *error);
/* What to tell the user of a Pruning that is `out_of_reach`. */
Str limits_out_of_reach(Arena *arena, Limits limits);
/* "older than 90 days", for the record. */
Str limits_words(Arena *arena, Limits limits);

/* clang-format off */
#define OPTIONS_ERASING \
    {"reason", "TEXT", "why, for the record", 'm'}, \
    {"dry-run", NULL, "only say what would go", 'n'}, \
    OPTION_YES, \
    OPTION_JSON
/* clang-format on */

/* Adds the members that `erase --json` and `prune --json` share. */
void retention_put_plans(Buf *out, const ErasePlanList *plans, bool dry_run);

#endif
