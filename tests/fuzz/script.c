/* The scripts of Codex's `exec` tool: each input that is read out of one is valid JSON. */
#include <stdlib.h>

#include "hosts/codex/script.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    ScriptCalls calls = script_calls(&arena, (Str){(const char *)data, size});
    for (size_t i = 0; i < calls.count; i++) {
        Json parsed;
        if (json_exists(calls.items[i].input) &&
            !json_parse(json_source(calls.items[i].input), &parsed, NULL))
            abort();
    }
    arena_free(&arena);
    return 0;
}
