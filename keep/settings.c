#include "keep/settings.h"

#include <fnmatch.h>

#include "base/system/clock.h"
#include "base/system/path.h"

#define MEGABYTE INT64_C(1000000)

/* "data/" and "data/" with stars after it name the folder. A leading pair of stars says nothing. */
static Str plain_pattern(Str pattern)
{
    if (str_ends(pattern, STR("/**")))
        pattern.len -= 2;
    if (str_ends(pattern, STR("/")))
        pattern.len--;
    if (str_starts(pattern, STR("./")))
        return str_skip(pattern, 1);
    if (str_starts(pattern, STR("**/")) && !str_has_char(str_skip(pattern, 3), '/'))
        return str_skip(pattern, 3);
    return pattern;
}

KeepSettings keep_settings(Arena *arena, Json section)
{
    enum { ENABLED, MAX_FILE, MAX_SIZE, MAX_AGE, WAIT, SKIP, MEMBERS };
    Json keys[MEMBERS];
    json_pick(section, "enabled max_file max_size max_age wait skip", keys);
    KeepSettings settings = {.enabled = !json_exists(keys[ENABLED]) || json_is_true(keys[ENABLED]),
                             .max_file = json_int(keys[MAX_FILE], 64 * MEGABYTE),
                             .max_size = json_int(keys[MAX_SIZE], 2000 * MEGABYTE),
                             .max_age_ms = json_int(keys[MAX_AGE], 14 * DAY_MS),
                             .wait_ms = json_int(keys[WAIT], 250)};
    for (JsonCursor at = json_each(keys[SKIP]); json_next(&at);)
        str_list_add(arena, &settings.skip,
                     arena_copy(arena, plain_pattern(json_string(arena, at.value))));
    settings.fingerprint = (uint32_t)(str_hash(json_source(keys[SKIP])) + settings.max_file);
    return settings;
}

/* As in .gitignore, a pattern without a slash is for a name at any depth. */
static bool matches(Str pattern, Str path)
{
    if (!str_has_char(pattern, '/'))
        return fnmatch(pattern.ptr, path_name(path).ptr, 0) == 0;
    str_eat(&pattern, STR("/"));
    if (!str_contains(pattern, STR("**")))
        return fnmatch(pattern.ptr, path.ptr, FNM_PATHNAME) == 0;
    return fnmatch(pattern.ptr, path.ptr, 0) == 0 ||
           (str_eat(&pattern, STR("**/")) && fnmatch(pattern.ptr, path.ptr, 0) == 0);
}

bool keep_skips(const KeepSettings *settings, Str path)
{
    for (size_t i = 0; i < settings->skip.count; i++)
        if (matches(settings->skip.items[i], path))
            return true;
    return false;
}
