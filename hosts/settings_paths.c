/* Where the hosts keep their settings. */
#include "base/system/path.h"
#include "base/system/places.h"
#include "hosts/settings.h"

#define APPLE_SUPPORT "/Library/Application Support"

static Str variable(const Variables *variables, const char *name)
{
    if (!name)
        return STR("");
    Str value = variables ? variables->get(variables->context, str_from(name)) : environment(name);
    return str_take(value, value.len - (value.len > 1 && str_ends(value, STR("/"))));
}

Str settings_home(Arena *arena, Host host)
{
    const HostSettings *settings = host->settings;
    Str moved = variable(NULL, settings->folder_variable), folder = str_from(settings->folder);
    Str parent = variable(NULL, settings->parent_variable);
    if (moved.len)
        return path_resolve(arena, path_current(arena), moved);
    return parent.len ? path_join(arena, parent, path_name(folder))
                      : path_join(arena, place_user_home(arena), folder);
}

static Str system_folder(Arena *arena, const HostSettings *settings)
{
#ifdef __APPLE__
    if (settings->apple_folder)
        return path_join(arena, STR(APPLE_SUPPORT), str_from(settings->apple_folder));
#endif
    return path_join(arena, path_parent(place_managed()), str_from(settings->system_folder));
}

static void add_files(Arena *arena, StrList *files, Str base, const char *names)
{
    for (Str rest = str_from(names), name; str_next(&rest, ' ', &name);)
        str_list_add(arena, files,
                     arena_format(arena, "%s%s", path_resolve(arena, base, name).ptr,
                                  str_ends(name, STR("/")) ? "/" : ""));
}

StrList settings_files(Arena *arena, Host host, Scope scope, Str project)
{
    StrList files = {0};
    add_files(arena, &files,
              scope == SCOPE_USER      ? settings_home(arena, host)
              : scope == SCOPE_MANAGED ? system_folder(arena, host->settings)
                                       : project,
              host->settings->files[scope]);
    return files;
}

Str settings_file(Arena *arena, Host host, Scope scope, Str project)
{
    StrList files = settings_files(arena, host, scope, project);
    return files.count ? files.items[0] : STR("");
}

StrList settings_usual_files(Arena *arena, Str base)
{
    StrList files = {0};
    for (const Host *host = all_hosts; *host; host++)
        for (Scope scope = SCOPE_USER; (*host)->settings && scope < SCOPE_MANAGED; scope++) {
            const HostSettings *settings = (*host)->settings;
            add_files(arena, &files,
                      scope == SCOPE_USER ? path_join(arena, base, str_from(settings->folder))
                                          : base,
                      settings->files[scope]);
        }
    return files;
}

static bool name_matches(Str name, Str pattern)
{
    if (str_eat(&pattern, STR("*")) && name.len >= pattern.len)
        name = str_skip(name, name.len - pattern.len);
    return path_eq(name, pattern);
}

/* Takes the pattern's names off the ends of both, as far as a **. False if one differs. */
static bool take_ending(Str *path, Str *pattern)
{
    while (!str_is(*pattern, ".") && !str_is(path_name(*pattern), "**")) {
        if (!name_matches(path_name(*path), path_name(*pattern)))
            return false;
        *path = path_parent(*path);
        *pattern = path_parent(*pattern);
    }
    return true;
}

static bool is_host_folder(const HostSettings *settings, Str path, const Variables *variables)
{
    Str name = path_name(path), parent = path_parent(path), own = str_from(settings->folder);
    if ((path_eq(name, str_from(settings->system_folder)) ||
         path_eq(name, str_from(settings->apple_folder))) &&
        (str_in(parent, "/etc /private/etc") || str_is(parent, APPLE_SUPPORT)))
        return name.len > 0;
    if (path_eq(name, path_name(own)) &&
        (str_starts(name, STR(".")) || path_eq(path_name(parent), path_parent(own)) ||
         path_eq(parent, variable(variables, settings->parent_variable))))
        return true;
    Str moved = variable(variables, settings->folder_variable);
    return moved.len && path_eq(path, moved);
}

static bool matches(const HostSettings *settings, Str path, Str pattern, const Variables *variables)
{
    bool anywhere = str_starts(pattern, STR("."));
    if (!take_ending(&path, &pattern))
        return false;
    if (str_is(pattern, "."))
        return anywhere || is_host_folder(settings, path, variables);
    for (; path.len > 1; path = path_parent(path))
        if (matches(settings, path, path_parent(pattern), variables))
            return true;
    return false;
}

Host settings_host(Str path, const Variables *variables)
{
    for (const Host *host = all_hosts; *host; host++) {
        const HostSettings *settings = (*host)->settings;
        for (Str rest = str_from(settings ? settings->guarded : NULL), pattern;
             str_next(&rest, ' ', &pattern);)
            if (matches(settings, path, pattern, variables))
                return *host;
    }
    return HOST_UNKNOWN;
}

/* A host's own folder, or one in which it reads every file of a kind. */
static bool holds_settings(const HostSettings *settings, Str path, const Variables *variables)
{
    for (Str rest = str_from(settings->guarded), pattern; str_next(&rest, ' ', &pattern);)
        if (str_starts(path_name(pattern), STR("*")) &&
            matches(settings, path, path_parent(pattern), variables))
            return true;
    return settings->guarded && is_host_folder(settings, path, variables);
}

bool settings_folder(Str path, const Variables *variables)
{
    const Host *host = all_hosts;
    while (*host && !((*host)->settings && holds_settings((*host)->settings, path, variables)))
        host++;
    return *host;
}

bool settings_evaded_by(Str variable)
{
    for (const Host *host = all_hosts; *host; host++) {
        const HostSettings *settings = (*host)->settings;
        if (words_have((*host)->variables.switches, variable) ||
            (settings && (words_have(settings->folder_variable, variable) ||
                          words_have(settings->parent_variable, variable))))
            return true;
    }
    return false;
}
