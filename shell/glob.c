#include "shell/glob.h"

#include <fnmatch.h>
#include <stdio.h>

#include "base/system/path.h"

enum { LONGEST = 1024 }; /* far above any file's name */

bool glob_has_wildcard(Str text)
{
    return str_has_char(text, '*') || str_has_char(text, '?') || str_has_char(text, '(') ||
           (str_has_char(text, '[') && str_has_char(text, ']'));
}

static size_t extended_group_at(Str pattern)
{
    for (size_t i = 1; i < pattern.len; i++)
        if (pattern.ptr[i] == '(' && str_has_char(STR("?*+@!"), pattern.ptr[i - 1]))
            return i - 1;
    return STR_NOT_FOUND;
}

bool glob_matches(Str pattern, Str text)
{
    if (pattern.len > LONGEST || text.len > LONGEST)
        return pattern.len > LONGEST;
    char pattern_copy[LONGEST + 2], text_copy[LONGEST + 1];
    Str plain = str_take(pattern, extended_group_at(pattern));
    snprintf(pattern_copy, sizeof pattern_copy, "%.*s%s", STR_ARG(plain),
             plain.len < pattern.len ? "*" : "");
    snprintf(text_copy, sizeof text_copy, "%.*s", STR_ARG(text));
    return fnmatch(pattern_copy, text_copy,
                   FNM_NOESCAPE | (PATHS_IGNORE_CASE ? FNM_CASEFOLD : 0)) == 0;
}

static bool name_matches(Str pattern, Str name)
{
    return (!str_starts(name, STR(".")) || str_starts(pattern, STR("."))) &&
           glob_matches(pattern, name);
}

/* Below a `**`, which is how the results of find are written, only the last name is compared. */
static GlobReach reach_below(Str pattern, Str path)
{
    GlobReach reach = GLOB_APART;
    for (Str name; str_next(&path, '/', &name);)
        if (pattern.len == 0 || glob_matches(path_name(pattern), name))
            reach = path.len == 0 ? GLOB_SAME : GLOB_ABOVE;
    return reach;
}

GlobReach glob_reach(Str pattern, Str path)
{
    for (Str piece, name; str_next(&pattern, '/', &piece);) {
        if (str_is(piece, "**"))
            return reach_below(pattern, path);
        if (!str_next(&path, '/', &name) || !name_matches(piece, name))
            return GLOB_APART;
    }
    return path.len == 0 ? GLOB_SAME : GLOB_ABOVE;
}
