/* Dropping bodies from a chain, on the record.
 *
 * erase_plan() only reads. erase_apply() copies the chain without its lock, then under the lock
 * appends and seals the `erase` records, finishes the copy and renames it into place. A crash at
 * any point leaves a chain that verifies, and running the same erasure again completes it. */
#ifndef AUDIT_BUNDLE_ERASE_H
#define AUDIT_BUNDLE_ERASE_H

#include "audit/bundle/copy.h"
#include "audit/verify/source.h"
#include "ledger/home.h"

/* With neither member, every body but those of earlier erasures. */
typedef struct {
    Str value;         /* the bodies that hold this text */
    RangeList records; /* these, and the flags and verdicts that may quote them; in any order */
} EraseChoice;

typedef struct {
    Str session; /* empty for seals.jsonl */
    Str path;
    EraseChoice choice;
    bool closed;
    int64_t records;

    RangeList ranges;
    int64_t bodies, bytes;
    bool in_torn_tail;  /* what is to go may also be in an unfinished write */
    StrList side_files; /* damage that a repair kept aside, and copies left by a crash */

    /* Copies that stay. */
    StrList transcripts;
    RangeList related; /* other records of the same calls */
    bool reviewed, in_a_head;
} ErasePlan;
typedef LIST(ErasePlan) ErasePlanList;

/* `session` is NULL for seals.jsonl. A chain that is not intact is refused if there is a match in
 * it, with EBADMSG for tampering: dropping a body would hide that it was changed. */
bool erase_plan(Arena *arena, Archive *home, const StoredSession *session, EraseChoice choice,
                ErasePlan *plan, Error *error);
bool erase_plan_is_empty(const ErasePlan *plan);

typedef struct {
    const char *event; /* "record", "session", "value" or "prune" */
    Str actor;         /* members of a body that say who did it, starting with `by` */
    Str reason;
} EraseAct;
/* Keeps erasures out until the descriptor is closed; -1 on failure. Take it before a session's. */
int erase_lock(const Home *home, Arena *arena, Error *error);
/* Also removes the sessions' caches and the home's. It works in the home's reserve of space. */
bool erase_apply(Home *home, const ErasePlanList *plans, EraseAct act, Error *error);

#endif
