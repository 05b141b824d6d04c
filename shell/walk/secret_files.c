/* Which files hold secrets, by their names and by what the call has put into them. */
#include "base/system/path.h"
#include "base/system/secret_path.h"
#include "shell/glob.h"
#include "shell/walk/walk.h"

bool walk_names_secret(Str path, bool glob)
{
    Str name = path_name(path_original(path));
    if (glob && str_is(name, "*"))
        return path_is_secret_folder(path_parent(path));
    return path_is_secret(path) ||
           (glob && str_starts(name, STR(".")) && glob_matches(name, STR(".env")));
}

bool walk_holds_secret(ShellWalk *walk, Str path, bool glob)
{
    for (size_t i = 0; i < walk->effects->secret_files.count && walk_spend(walk, 1 + path.len / 8);
         i++) {
        Str file = walk->effects->secret_files.items[i];
        if (path_within(file, path) || path_eq(path_original(path), file) ||
            (glob && glob_reach(path, file) != GLOB_APART))
            return true;
    }
    return walk_names_secret(path, glob);
}

void walk_note_secret(ShellWalk *walk, Str path)
{
    StrList *files = &walk->effects->secret_files;
    if (walk_spend(walk, files->count) && !str_list_has(files, path))
        str_list_add(walk->arena, files, path);
}

bool name_is_secret(Str variable)
{
    return variable.len > 0 && is_upper(variable.ptr[0]) &&
           (str_ends_in(variable, "SECRET TOKEN PASSWORD _KEY _PASS CREDENTIALS") &&
            !str_contains(variable, STR("PUBLIC")));
}
