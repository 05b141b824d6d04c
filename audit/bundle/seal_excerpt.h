/* The lines of seals.jsonl that a bundle shows, and the Merkle proof that stands for the rest.
 *
 * It shows its own sessions' seals and the acts just before them, the lines at which their anchors
 * end, and the last few. So its size follows its sessions, and only the logarithm of the home's. */
#ifndef AUDIT_BUNDLE_SEAL_EXCERPT_H
#define AUDIT_BUNDLE_SEAL_EXCERPT_H

#include "audit/bundle/bundle.h"

typedef struct {
    int64_t size;
    bool *shown;   /* by `seq`, from 1 to `size` */
    bool *anchors; /* those at which an anchor over its sessions ends */
    Str proof;     /* the text of PROOF_FILE; empty if every line is shown */
} SealExcerpt;

/* Of the first `size` lines. */
SealExcerpt seal_excerpt(Arena *arena, const Home *home, const SealTable *seals, int64_t size,
                         const BundleRequest *request);

/* Writes the heads of the lines shown, where `fd` stands. */
bool seal_excerpt_write(const SealExcerpt *excerpt, const Home *home, int fd, Error *error);

#endif
