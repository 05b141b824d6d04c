/* Any bytes as a table of git's refs. */
#include "base/system/reftable.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    Arena arena = {0};
    Str table = {(const char *)bytes, count}, value;
    reftable_find(&arena, table, STR("HEAD"), &value);
    reftable_find(&arena, table, STR("refs/heads/main"), &value);
    arena_free(&arena);
    return 0;
}
