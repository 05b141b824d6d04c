#include "base/system/places.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include "base/system/file.h"
#include "base/system/path.h"

enum { ACCOUNT_NAME = 0, ACCOUNT_ID = 2, ACCOUNT_HOME = 5, ACCOUNT_FIELDS = 7 };

Str environment(const char *name)
{
    return str_from(getenv(name));
}

/* getpwuid() would load shared libraries into the static hooks. */
static Str account_field(Arena *arena, size_t wanted)
{
    Str accounts;
    file_read(arena, "/etc/passwd", 4 << 20, &accounts, NULL);
    for (Str line; str_next(&accounts, '\n', &line);) {
        Str fields[ACCOUNT_FIELDS] = {{0}};
        for (size_t i = 0; i < ACCOUNT_FIELDS; i++)
            str_next(&line, ':', &fields[i]);
        int64_t id = 0;
        if (str_to_int(fields[ACCOUNT_ID], &id) && id == (int64_t)getuid())
            return arena_copy(arena, fields[wanted]);
    }
    return STR("");
}

Str place_user_home(Arena *arena)
{
    Str home = environment("HOME");
    if (!path_is_absolute(home))
        home = account_field(arena, ACCOUNT_HOME);
    return home.len ? path_resolve(arena, STR("/"), home) : home;
}

static Str under_home(Arena *arena, Str relative)
{
    Str home = place_user_home(arena);
    return home.len ? path_resolve(arena, home, relative) : home;
}

/* A host's settings pass variables on unexpanded, so "~/" is read here. */
static Str chosen_path(Arena *arena, Str path)
{
    if (str_eat(&path, STR("~/")))
        return under_home(arena, path);
    return path_resolve(arena, path_is_absolute(path) ? path : path_current(arena), path);
}

static Str base_folder(Arena *arena, const char *variable, Str fallback, Str name)
{
    Str folder = environment(variable);
    if (!path_is_absolute(folder))
        folder = under_home(arena, fallback);
    return folder.len ? path_resolve(arena, folder, name) : folder;
}

Str place_state(Arena *arena)
{
    Str chosen = environment("HOOKTALLY_HOME");
    return chosen.len ? chosen_path(arena, chosen)
                      : base_folder(arena, "XDG_STATE_HOME", STR(".local/state"), STR("hooktally"));
}

Str place_user_policy(Arena *arena)
{
    Str chosen = environment("HOOKTALLY_POLICY");
    return chosen.len ? chosen_path(arena, chosen)
                      : base_folder(arena, "XDG_CONFIG_HOME", STR(".config"),
                                    STR("hooktally/policy.yaml"));
}

Str place_executables(Arena *arena)
{
    char path[PATH_MAX];
#ifdef __APPLE__
    uint32_t size = sizeof path;
    if (_NSGetExecutablePath(path, &size) != 0)
        return STR("");
    Str executable = path_real(arena, chosen_path(arena, str_from(path)));
#else
    ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    if (length <= 0)
        return STR("");
    Str executable = {path, (size_t)length};
#endif
    return arena_copy(arena, path_parent(executable));
}

Str user_name(Arena *arena)
{
    Str name = account_field(arena, ACCOUNT_NAME);
    if (name.len == 0)
        name = environment("USER");
    return name.len ? name : arena_format(arena, "uid %ld", (long)getuid());
}

Str machine_name(Arena *arena)
{
    char name[256] = "";
    gethostname(name, sizeof name - 1);
    return arena_copy(arena, str_from(name));
}
