#include "base/system/temporary.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"

static char removed_at_exit[PATH_MAX];

static void remove_at_exit(void)
{
    folder_remove(removed_at_exit, NULL);
}

static bool make_in(Arena *arena, const char *parent, Str name, Str *folder, Error *error)
{
    *folder = arena_format(arena, "%s/%.*s-XXXXXX", parent, STR_ARG(name));
    return mkdtemp((char *)folder->ptr) ||
           fail_errno(error, "cannot create a folder in %s", parent);
}

bool temporary_folder_named(Arena *arena, Str name, Str *folder, Error *error)
{
    Str parent = environment("TMPDIR");
    return make_in(arena, path_is_absolute(parent) ? parent.ptr : "/tmp", name, folder, error);
}

bool temporary_folder(Arena *arena, Str *folder, Error *error)
{
    if (!removed_at_exit[0]) {
        if (!temporary_folder_named(arena, STR("hooktally"), folder, error))
            return false;
        snprintf(removed_at_exit, sizeof removed_at_exit, "%s", folder->ptr);
        atexit(remove_at_exit);
    }
    return make_in(arena, removed_at_exit, STR("part"), folder, error);
}
