/* Checking one stored session against its own chain and its seals.
 *
 * It takes no lock and writes nothing, and is safe beside running hooks. Anchors are not consulted:
 * an intact session may still have been rewritten whole by its owner. */
#ifndef AUDIT_VERIFY_VERIFY_H
#define AUDIT_VERIFY_VERIFY_H

#include "audit/verify/batches.h"
#include "audit/verify/source.h"

typedef enum {
    CHAIN_INTACT,
    CHAIN_TAMPERED,
    CHAIN_UNREADABLE /* a read failed, or a record is of a later version: nothing is known */
} ChainState;

typedef struct {
    int64_t seq, bodies;
    Str ts, by, reason;
} Erasure;

/* The counts are of the records before the first bad one. */
typedef struct {
    ChainState state;
    int64_t bad_record; /* its line number; 0 if the fault is in no one record */
    const char *fault;  /* a fixed word for programs, such as "body-changed" */
    Str problem;        /* what is wrong, for people */

    int64_t records;
    int64_t sealed;     /* how many of them the seals vouch for */
    int64_t anchored;   /* and the anchors; only audit/verify/audit.h consults them */
    int64_t torn_bytes; /* an unfinished write at the end, which is no tampering */
    int64_t repairs;
    Batches batches;
    int64_t erased, withheld; /* bodies gone by an erasure, or left out of a bundle */
    LIST(Erasure) erasures;

    int64_t self_redacted; /* bytes that the user's own patterns removed */
    int64_t hidden;        /* those of them that were removed under a managed policy */

    bool closed;
    int64_t unread;        /* transcripts not read to their end, which count among the gaps */
    int64_t ungated, gaps; /* calls that no enforcing gate saw, and holes in a transcript */
    StrList policies;      /* the digests of those that decided calls */
    Str policy;            /* the last of them to do so */
    int64_t policy_ms;     /* and when */
} ChainCheck;

ChainCheck verify_session(Arena *arena, const StoredSession *session);
/* Promises that no others of the archive's sessions will be checked, so that a long history's other
 * seals need not be read. */
void verify_expect_only(Archive *archive, const StrList *sessions);
/* verify_session() against seals that are already loaded. Any thread may call this one. */
ChainCheck verify_session_under(Arena *arena, const StoredSession *session, const SealTable *seals);
/* One line: "intact: 42 records, 40 sealed", or "tampered: record 7: ...". */
Str verify_summary(Arena *arena, const ChainCheck *check);
/* Whether nothing was erased, left out, or hidden from an administrator. */
bool verify_is_whole(const ChainCheck *check);
void verify_add_counts(ChainCheck *total, const ChainCheck *check);

#endif
