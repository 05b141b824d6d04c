/* One machine's seals, put together from the lines that each of its bundles shows.
 *
 * A manifest's count of the sessions left out is only the machine's word. What makes a fleet's
 * check sure of it is that every line of the log turns up in some bundle. */
#ifndef AUDIT_VERIFY_FLEET_LOG_H
#define AUDIT_VERIFY_FLEET_LOG_H

#include "audit/verify/fleet.h"

typedef struct {
    MerkleTree tree; /* from the first line up to the first that no bundle shows */
    int64_t size;    /* the most lines that a bundle signs */
    int64_t shown;   /* how many of those are seen */
    /* The SHA-256 of each sealed session's id, to the id if a manifest gives it. The entry's number
     * is how many records the session had when it last ended. */
    Map sessions;
} FleetLog;

/* Only bundles that one of `keys` signed, and whose proofs hold, have a say. */
FleetLog fleet_log_gather(Arena *arena, const Machine *machine, const KeyList *keys);

#endif
