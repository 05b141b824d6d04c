/* The policy's `keep` section, with the defaults filled in. */
#ifndef KEEP_SETTINGS_H
#define KEEP_SETTINGS_H

#include "base/json/json.h"

typedef struct {
    bool enabled;
    int64_t max_file, max_size, max_age_ms, wait_ms;
    StrList skip;
    uint32_t fingerprint; /* of the settings that decide which files are kept */
} KeepSettings;

/* `section` may be missing. */
KeepSettings keep_settings(Arena *arena, Json section);
/* Whether `keep.skip` leaves out this path, which is relative to the project and NUL-terminated.
 * The folders above it are not tried. */
bool keep_skips(const KeepSettings *settings, Str path);

#endif
