#include "cli/setup/executables.h"

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"

enum { EXECUTABLE_LIMIT = 512 << 20 };

#define SHARED_FOLDER "/usr/local/libexec/hooktally"

static bool only_root_changes(Arena *arena, Str path)
{
    for (struct stat status; stat(arena_cstr(arena, path), &status) == 0;
         path = path_parent(path)) {
        if (status.st_uid != 0 || (status.st_mode & S_IWOTH))
            return false;
        if (str_is(path, "/"))
            return true;
    }
    return false;
}

/* Homebrew removes a version's own folder at an upgrade, and keeps a link under opt. */
static Str without_version(Arena *arena, Str folder)
{
    size_t cellar = str_find(folder, STR("/Cellar/hooktally/"));
    if (cellar == STR_NOT_FOUND)
        return folder;
    return arena_format(arena, "%.*s/opt/hooktally/bin", (int)cellar, folder.ptr);
}

Str executables_folder(Arena *arena, bool for_everyone, Str root)
{
    Str here = place_executables(arena), data = environment("XDG_DATA_HOME");
    bool packaged = folder_exists(path_resolve(arena, here, STR("../share/hooktally/plugin")).ptr);
    Str image = root.len ? path_real(arena, root) : root;
    if (packaged && image.len && path_within(here, image))
        return path_resolve(arena, STR("/"), str_skip(here, image.len));
    if (packaged && (!for_everyone || only_root_changes(arena, here)))
        return without_version(arena, here);
    if (for_everyone)
        return STR(SHARED_FOLDER);
    if (!path_is_absolute(data))
        data = path_join(arena, place_user_home(arena), STR(".local/share"));
    return path_resolve(arena, data, STR("hooktally/bin"));
}

static bool read_own(Arena *arena, Str name, Str *content, Error *error)
{
    return file_read(arena, path_join(arena, place_executables(arena), name).ptr, EXECUTABLE_LIMIT,
                     content, error);
}

bool executables_differ(Str path, Str name)
{
    Arena scratch = {0};
    Str own, other;
    bool differ = path.len && read_own(&scratch, name, &own, NULL) &&
                  file_read(&scratch, path.ptr, EXECUTABLE_LIMIT, &other, NULL) &&
                  !str_eq(own, other);
    arena_free(&scratch);
    return differ;
}

static bool copy_one(Arena *arena, Str name, Str folder, int *written, Error *error)
{
    Str target = path_join(arena, folder, name), content, present;
    if (!read_own(arena, name, &content, error))
        return false;
    struct stat status;
    if (stat(target.ptr, &status) == 0 && (status.st_mode & S_IXUSR) &&
        file_read(arena, target.ptr, EXECUTABLE_LIMIT, &present, NULL) && str_eq(present, content))
        return true;
    ++*written;
    return folder_make(folder.ptr, 0755, error) &&
           file_replace(target.ptr, content, 0755, SYNC_DATA, error);
}

bool executables_copy(Arena *arena, Str folder, int *written, Error *error)
{
    Str rest = STR("hooktally hooktally-pre hooktally-post hooktally-stop hooktally-subagent "
                   "hooktally-session");
    *written = 0;
    if (path_eq(path_real(arena, folder), place_executables(arena)))
        return true;
    bool copied = true;
    for (Str name; copied && str_next(&rest, ' ', &name);) {
        Arena scratch = {0};
        copied = copy_one(&scratch, name, folder, written, error);
        arena_free(&scratch);
    }
    return copied;
}
