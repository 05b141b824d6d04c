#include "shell/glob.h"

#include "base/system/path.h"

bool glob_has_wildcard(Str text)
{
    return str_has_char(text, '*') || str_has_char(text, '?') || str_has_char(text, '(') ||
           (str_has_char(text, '[') && str_has_char(text, ']'));
}

/* How much of the start of `pattern` matches the one character `c`; 0 if it does not. */
static size_t match_one(Str pattern, char c)
{
    size_t close =
        pattern.ptr[0] == '[' ? str_find_char(str_take(pattern, 256), ']') : STR_NOT_FOUND;
    if (close == STR_NOT_FOUND)
        return pattern.ptr[0] == '?' || path_eq(str_take(pattern, 1), (Str){&c, 1});
    Str set = str_skip(str_take(pattern, close), 1);
    bool negated = str_eat(&set, STR("!")) || str_eat(&set, STR("^")), found = false;
    for (size_t i = 0; i < set.len; i++) {
        bool range = i + 2 < set.len && set.ptr[i + 1] == '-';
        found |= range ? c >= set.ptr[i] && c <= set.ptr[i + 2] : c == set.ptr[i];
    }
    return found != negated ? close + 1 : 0;
}

bool glob_matches(Str pattern, Str text)
{
    Str after_star = {0}, resume = {0};
    for (;;) {
        if (pattern.len > 1 && pattern.ptr[1] == '(' && str_has_char(STR("?*+@!"), pattern.ptr[0]))
            return true;
        size_t used = 0;
        if (str_eat(&pattern, STR("*"))) {
            after_star = pattern;
            resume = text;
        } else if (text.len == 0) {
            return pattern.len == 0;
        } else if (pattern.len > 0 && (used = match_one(pattern, text.ptr[0])) > 0) {
            pattern = str_skip(pattern, used);
            text = str_skip(text, 1);
        } else if (resume.len > 0) {
            pattern = after_star;
            text = resume = str_skip(resume, 1);
        } else {
            return false;
        }
    }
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
