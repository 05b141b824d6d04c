/* Any bytes, as a bundle in a fleet. */
#include "audit/verify/fleet.h"
#include "tests/support/fuzz_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    int fd = -1;
    Source source;
    Roster none = roster_new(&arena);
    FleetRules rules = {.roster = &none, .max_lag_ms = 0};
    str_list_add(&arena, &rules.policies, STR("version: 1\n"));
    if (source_open(&arena, fuzz_file((Str){(const char *)data, size}, &fd), &source, NULL))
        fleet_verify(&arena, &source, &(AnchorSet){0}, &rules);
    arena_free(&arena);
    return 0;
}
