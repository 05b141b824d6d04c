/* Any bytes as PowerShell. */
#include "shell/languages/powershell.h"
#include "shell/effects.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    Arena arena = {0};
    World world = world_stored(&arena, STR("/home/dev/project"), STR(""), (Json){0});
    Effects effects = {0};
    shell_analyse(&world, powershell_as_sh(&arena, (Str){(const char *)bytes, count}), &effects,
                  NULL);
    arena_free(&arena);
    return 0;
}
