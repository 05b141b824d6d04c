/* Walking one chain and checking each record by the rules in docs/ledger.md.
 *
 *     Walk walk = walk_start(arena, &check, extent, rules);
 *     for (Record record; walk_next(&walk, &record);) use(&record);
 *     walk_finish(&walk);
 *
 * The walk ends at the first fault, which it describes in the ChainCheck. */
#ifndef AUDIT_VERIFY_WALK_H
#define AUDIT_VERIFY_WALK_H

#include "audit/verify/verify.h"
#include "base/hash.h"
#include "base/system/lines.h"
#include "ledger/record.h"

typedef struct {
    Str session;      /* that every record must name; empty for the chain of seals */
    bool any_session; /* whichever the first record names */
    bool digests_only;
    int64_t erasures_sealed; /* an `erase` record after this one explains nothing */
} WalkRules;

typedef struct {
    Arena *arena;
    ChainCheck *check;
    WalkRules rules;
    int fd;
    LineReader lines;
    DigestHex prev;
    HeadMembers members; /* of the last record, for head_member() */
    Arena memory;
    LIST(int64_t) bodiless; /* records that no erasure has explained yet */
} Walk;

Walk walk_start(Arena *arena, ChainCheck *check, Extent extent, WalkRules rules);
/* The record has passed its checks, and is valid until the next call. */
bool walk_next(Walk *walk, Record *record);
/* Counts records that the file does not hold. The next one's `prev` then goes unchecked. */
void walk_skip(Walk *walk, int64_t count);
void walk_finish(Walk *walk);

/* Notes tampering, unless a fault is noted already. Returns false. */
bool check_fault(Arena *arena, ChainCheck *check, int64_t record, const char *fault,
                 const char *format, ...) PRINTF_LIKE(5, 6);

#endif
