#include "base/system/path.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "base/text/buf.h"

enum { MOST_LINKS = 40 };

static Str without_final_slashes(Str path)
{
    while (path.len > 1 && path.ptr[path.len - 1] == '/')
        path.len--;
    return path;
}

bool path_is_windows(Str path)
{
    str_eat(&path, STR("/"));
    return path.len > 2 && is_letter(path.ptr[0]) && path.ptr[1] == ':' &&
           (path.ptr[2] == '\\' || path.ptr[2] == '/');
}

Str path_name(Str path)
{
    path = without_final_slashes(path);
    size_t slash = str_find_last_char(path, '/');
    return slash == STR_NOT_FOUND ? path : str_skip(path, slash + 1);
}

Str path_parent(Str path)
{
    path = without_final_slashes(path);
    size_t slash = str_find_last_char(path, '/');
    return slash == STR_NOT_FOUND ? STR(".") : without_final_slashes(str_take(path, slash + 1));
}

Str path_join(Arena *arena, Str folder, Str name)
{
    Buf path = buf_new(arena);
    buf_reserve(&path, folder.len + 1 + name.len);
    buf_add(&path, folder);
    if (!str_ends(folder, STR("/")))
        buf_add_char(&path, '/');
    buf_add(&path, name);
    return buf_str(&path);
}

/* `path` is "" for the root, or "/a/b". */
static void step_into(Buf *path, Str component)
{
    if (str_eq(component, STR(".."))) {
        while (path->len > 0 && path->ptr[--path->len] != '/')
            continue;
    } else if (component.len > 0 && !str_eq(component, STR("."))) {
        buf_add_char(path, '/');
        buf_add(path, component);
    }
}

static void step_through(Buf *path, Str components)
{
    for (Str component; str_next(&components, '/', &component);)
        step_into(path, component);
}

Str path_resolve(Arena *arena, Str base, Str path)
{
    Buf resolved = buf_new(arena);
    if (!path_is_absolute(path))
        step_through(&resolved, base);
    step_through(&resolved, path);
    return resolved.len ? buf_str(&resolved) : STR("/");
}

bool path_eq(Str a, Str b)
{
    return PATHS_IGNORE_CASE ? str_eq_nocase(a, b) : str_eq(a, b);
}

bool path_within(Str path, Str folder)
{
    if (folder.len == 0 || !path_eq(str_take(path, folder.len), folder))
        return false;
    return path.len == folder.len || path.ptr[folder.len] == '/' || str_eq(folder, STR("/"));
}

Str path_real(Arena *arena, Str path)
{
    Buf real = buf_new(arena);
    char target[PATH_MAX];
    int links = 0;
    for (Str component; str_next(&path, '/', &component);) {
        size_t parent = real.len;
        step_into(&real, component);
        if (real.len <= parent)
            continue;
        ssize_t length = readlink(buf_str(&real).ptr, target, sizeof target);
        if (length > 0 && ++links <= MOST_LINKS) {
            real.len = target[0] == '/' ? 0 : parent;
            path = path_join(arena, (Str){target, (size_t)length}, path);
        } else if (length > 0 || (errno != EINVAL && !str_contains(path, STR("..")))) {
            step_through(&real, path);
            break;
        }
    }
    return real.len ? buf_str(&real) : STR("/");
}

Str path_current(Arena *arena)
{
    char folder[PATH_MAX];
    return getcwd(folder, sizeof folder) ? arena_copy(arena, str_from(folder)) : STR("/");
}
