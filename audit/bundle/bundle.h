/* Bundles: sessions and all that vouches for them, in one tar file laid out like a home. */
#ifndef AUDIT_BUNDLE_BUNDLE_H
#define AUDIT_BUNDLE_BUNDLE_H

#include "audit/verify/audit.h"

typedef struct {
    StoredSessionList sessions; /* of the home */
    bool digests_only;
    bool all_seals;      /* show every line of seals.jsonl, however many there are */
    int64_t seals_after; /* unless 0, show every line after this one */
    Str key_file;        /* as for checkpoint_sign() */
} BundleRequest;

/* Seals the sessions, signs a checkpoint and writes the bundle to `path`, which appears whole or
 * not at all. `audit` is what a reader of it will find: a damaged session is bundled as it is. */
bool bundle_write(Arena *arena, Home *home, const BundleRequest *request, Str path, Audit *audit,
                  Error *error);

#endif
