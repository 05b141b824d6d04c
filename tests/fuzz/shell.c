/* Any bytes as a shell command. */
#include <stdlib.h>

#include "shell/effects.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    Arena arena = {0};
    World world = world_stored(&arena, STR("/home/dev/project"), STR(""), (Json){0});
    Effects effects = {0};
    if (shell_analyse(&world, (Str){(const char *)bytes, count}, &effects, NULL)) {
        for (size_t i = 0; i < effects.paths.count; i++) {
            const PathEffect *path = &effects.paths.items[i];
            if (path->command < 0 || (size_t)path->command >= effects.commands.count)
                abort();
            effect_reaches(path, STR("/home/dev/.ssh/id_rsa"));
        }
        Buf out = buf_new(&arena);
        json_open_object(&out, NULL);
        effects_write_paths(&effects, &out);
        json_close_object(&out);
        Json parsed;
        if (!json_parse(buf_str(&out), &parsed, NULL))
            abort();
    }
    arena_free(&arena);
    return 0;
}
