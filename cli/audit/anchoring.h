/* Sending checkpoints and bundles to where the policy says, and remembering how that went. */
#ifndef CLI_AUDIT_ANCHORING_H
#define CLI_AUDIT_ANCHORING_H

#include "audit/sign/checkpoint.h"
#include "cli/context.h"
#include "ledger/anchored.h"

/* Those of the policy's `audit.anchor` that are this process's to send to. */
StrList anchors_named(Arena *arena, const Policy *policy);
/* The policy's `audit.key`; empty for the home's own. */
Str anchors_key_file(Arena *arena, const Policy *policy);
/* Its `audit.bundles`; empty if none are sent. */
Str anchors_bundle_store(Arena *arena, const Policy *policy);

/* Stores the checkpoint, or has it timestamped, and notes the result for anchors_status().
 * `overwrites` is set if the store has no create-only put. */
bool anchor_send(Arena *arena, Home *home, Str where, const Checkpoint *checkpoint,
                 bool *overwrites, Error *error);
/* Puts the home's public key in a store, from where it can be enrolled. */
bool anchor_offer_key(Arena *arena, Home *home, const Policy *policy, Str where, Error *error);

/* Signs and sends to each of the policy's anchors that is behind and whose time has come, which
 * with `at_once` is now. It tries them all, and reports the last failure. */
bool anchors_send_due(Arena *arena, Home *home, const Policy *policy, bool at_once, Error *error);

typedef struct {
    Str where; /* without any password */
    bool overdue;
    int64_t last_ms; /* of the last success; 0 if there was none */
    Str words;       /* "fresh: written 5 min ago", "overdue: never written; …" */
} AnchorStatus;
typedef LIST(AnchorStatus) AnchorStatusList;

/* One for each of the policy's anchors, and one for its bundles' store if any bundle is waiting
 * there. It reads only the home. */
AnchorStatusList anchors_status(Arena *arena, Home *home, const Policy *policy);

/* A closed or idle session has this file, with the last failure, until its bundle is stored. */
Str outbox_path(Arena *arena, const Home *home, Str session);
/* Puts `closed`, unless it is empty, in the outbox; with `sweep`, the idle sessions too. */
bool outbox_fill(Arena *arena, Home *home, const Policy *policy, Str closed, bool sweep,
                 Error *error);
/* Sends the bundles of all that wait there. */
bool outbox_send(Arena *arena, Home *home, const Policy *policy, Error *error);

#endif
