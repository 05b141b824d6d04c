/* Verifying everything in one archive: chains, seals, checkpoint, anchors and policy snapshots.
 *
 * audit_begin() learns which log the archive claims to be, so that the caller can fetch its anchors
 * and check their signatures with `keys`; audit_run() does the rest. In that order, nothing that a
 * running hook adds can look like damage. Nothing is written.
 *
 * A problem's `fault` is one of these, by what was done:
 *
 *   edit a record                 head-changed, body-changed, body-missing, malformed
 *   delete, insert or move some   record-missing, record-inserted, link-broken, wrong-session
 *   cut, redo or delete a chain   truncated, seal-mismatch, session-deleted, seals-missing
 *   change the seals too          seals-truncated, checkpoint-mismatch, seal-backdated
 *   sign again, roll back, wipe   anchor-mismatch, rolled-back, log-replaced, forked
 *   change a bundle or snapshot   record-unsealed, seal-unsigned, manifest-changed,
 *                                 proof-changed, policy-changed, bundle-malformed
 *   forge a checkpoint or a key   bad-signature, unknown-key, checkpoint-malformed,
 *                                 checkpoint-missing, anchor-malformed, key-malformed
 *
 * read-failed and unknown-version are not tampering.
 *
 * A seal that is dated over 15 minutes before an earlier anchor is reported. It is
 * seal-backdated only if it is dated that much before an earlier seal too, which copying a store
 * cannot cause. A bundle with a proof is compared with the anchors that first covered its
 * sessions, and anchors made after it are only counted. */
#ifndef AUDIT_VERIFY_AUDIT_H
#define AUDIT_VERIFY_AUDIT_H

#include "audit/sign/anchors.h"
#include "audit/sign/roster.h"
#include "audit/verify/lag.h"

typedef struct {
    ChainState state;
    const char *fault; /* a fixed word; they are listed above */
    Str session;       /* empty if it concerns none, or one known only by its digest */
    Str file;
    int64_t record; /* 0 if it concerns none */
    Str words;
} Problem;
typedef LIST(Problem) ProblemList;

typedef struct {
    Arena *arena;
    Archive *archive;
    const Roster *roster;
    ProblemList problems;

    /* The caller may set these before audit_run(). */
    const MerkleTree *whole; /* the log, as far as a machine's bundles show it together */
    bool vouched_only;       /* see timeline_new() */

    bool self_asserted; /* no key was given, so `keys` are the ones beside the data */
    KeyList keys;
    LogNames logs;
    bool has_checkpoint, checkpoint_holds, manifest_signed;
    Checkpoint checkpoint;

    SealTable *seals;
    struct {
        int64_t held;       /* signed, and in agreement with the seals */
        int64_t later;      /* made after this bundle */
        int64_t foreign;    /* of other logs */
        int64_t timestamps; /* of those held */
        int64_t uncompared; /* at sizes that a bundle's proof does not reach */
        int64_t acknowledged;
        int64_t latest_ms;
    } anchors;
    CoverList covers;

    StoredSessionList sessions;
    ChainCheck *checks;      /* one for each session */
    ChainCheck total;        /* their counts, summed */
    Timing *timings, timing; /* one for each session, and the worst */
    int64_t open, left_out, missing_policies;
} Audit;

/* `trusted` may hold no keys. */
Audit audit_begin(Arena *arena, Archive *archive, const Roster *trusted);
/* `anchors` is NULL if none were sought. `only`, unless empty, is the one session wanted. */
void audit_run(Audit *audit, const AnchorSet *anchors, Str only);

/* The worst of the problems. */
ChainState audit_state(const Audit *audit);
/* None of these holds without a record to hold of. */
bool audit_is_intact(const Audit *audit);
bool audit_is_anchored(const Audit *audit);
bool audit_is_complete(const Audit *audit);
bool audit_is_whole(const Audit *audit);

/* For audit/verify/audit*.c. */
Problem *audit_problem(Audit *audit, const char *fault, Str file, const char *format, ...)
    PRINTF_LIKE(4, 5);
void audit_checkpoints(Audit *audit, const AnchorSet *anchors);
void audit_times(Audit *audit);

#endif
