/* When a session's records were recorded, seal by seal, for audit/verify/lag.h.
 *
 * A record from a transcript is dated when it happened, which may be long before. It was recorded
 * no sooner than the last record of ours before it, or in an imported session when it was sealed.
 */
#ifndef AUDIT_VERIFY_BATCHES_H
#define AUDIT_VERIFY_BATCHES_H

#include "ledger/record.h"

typedef struct {
    int64_t seal;        /* its `seq` in seals.jsonl */
    int64_t recorded_ms; /* the earliest, of the records that it was the first to vouch for */
} Batch;

typedef struct {
    LIST(Batch) sealed;
    bool has_unsealed, has_own;
    int64_t unsealed_ms; /* the earliest, of the records since the last seal */
    int64_t own_ms;      /* of the last record that is not from a transcript */
} Batches;

void batches_add_record(Batches *batches, const Record *record);
void batches_add_seal(Arena *arena, Batches *batches, int64_t seal, int64_t sealed_ms);

#endif
