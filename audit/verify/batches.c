#include "audit/verify/batches.h"

void batches_add_record(Batches *batches, const Record *record)
{
    int64_t recorded_ms = record_time_ms(record);
    if (!str_is(record->source, "transcript")) {
        batches->has_own = true;
        batches->own_ms = recorded_ms;
    } else if (!batches->has_own) {
        recorded_ms = INT64_MAX;
    } else if (recorded_ms < batches->own_ms) {
        recorded_ms = batches->own_ms;
    }
    if (!batches->has_unsealed || recorded_ms < batches->unsealed_ms)
        batches->unsealed_ms = recorded_ms;
    batches->has_unsealed = true;
}

void batches_add_seal(Arena *arena, Batches *batches, int64_t seal, int64_t sealed_ms)
{
    if (batches->has_unsealed)
        *LIST_PUSH(arena, &batches->sealed) =
            (Batch){seal, batches->unsealed_ms < sealed_ms ? batches->unsealed_ms : sealed_ms};
    batches->has_unsealed = false;
}
