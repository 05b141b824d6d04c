#include "policy/schema/mistakes.h"

Str mistake_synonym(Str word)
{
    static const struct {
        const char *ours, *theirs;
    } synonyms[] = {
        {"id", "name"},
        {"command", "pattern regex match cmd"},
        {"tool", "matcher"},
        {"path", "file files file_path glob"},
        {"action", "decision effect"},
        {"reason", "message description why"},
        {"except", "exceptions allow allowlist"},
        {"deny", "block forbid reject"},
        {"review", "ask confirm prompt"},
        {"flag", "warn log audit"},
        {"observe", "off monitor dry-run"},
    };
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (str_in(word, synonyms[i].theirs))
            return str_from(synonyms[i].ours);
    return STR("");
}

static bool has_any(Str pattern, const char *pieces)
{
    for (Str rest = str_from(pieces), piece; str_next(&rest, ' ', &piece);)
        if (str_contains(pattern, piece))
            return true;
    return false;
}

/* Under these, spaces and comments are no part of the pattern, and $ may be a plain character. */
static bool has_modes(Str pattern)
{
    return has_any(pattern, "\\Q (?# (?x (?ix (?sx (?mx");
}

static bool names_variable(Str pattern)
{
    bool in_class = false;
    for (size_t i = 0; i + 1 < pattern.len; i++) {
        char c = pattern.ptr[i], next = pattern.ptr[i + 1];
        if (c == '$' && !in_class && (is_letter(next) || next == '{'))
            return true;
        in_class = c == '[' || (in_class && (c != ']' || pattern.ptr[i - 1] == ':'));
        i += c == '\\';
    }
    return false;
}

static const char *mistake_in_tools(Str pattern)
{
    if (str_in(pattern, "true false"))
        return "it takes a pattern for tools' names, such as 'mcp__.*'";
    if (str_contains(pattern, STR("_*")))
        return "this is a regular expression, so write .* in place of *";
    if (str_starts(pattern, STR("Bash(")) && !has_any(pattern, "(? )? )*"))
        return "give the tool's name alone, and the rest as a rule's `command`";
    bool listed = str_has_char(pattern, ',') && !str_has_char(pattern, '{');
    bool spaced = str_contains(pattern, STR(" |")) || str_contains(pattern, STR("| "));
    return listed || spaced ? "join tools with | and no spaces, as in Write|Edit" : NULL;
}

bool mistake_check_pattern(Str pattern, bool names_tools, Error *error)
{
    if (pattern.len == 0)
        return fail(error, "the pattern is empty");
    for (size_t i = 0; i < pattern.len; i++) {
        unsigned char c = (unsigned char)pattern.ptr[i];
        if (c < ' ' && c != '\t' && c != '\n')
            return fail(error,
                        "could never fire: the pattern holds the control character \\x%02x, as %s "
                        "becomes in double quotes; use single quotes",
                        c, c == '\b' ? "\\b" : "an escape");
    }
    /* Both come from pasting out of a web page or a chat. */
    if (str_contains(pattern, STR("\xC2\xA0")))
        return fail(
            error,
            "could never fire: the pattern holds a no-break space; retype it, or write \\xC2\\xA0");
    if (str_starts(pattern, STR("\xE2\x80\x98")) || str_starts(pattern, STR("\xE2\x80\x9C")))
        return fail(error,
                    "could never fire: the pattern is in curly quotes; use straight single ones");
    if (has_modes(pattern))
        return true;
    const char *mistake =
        names_variable(pattern)
            ? "$ means the end; write \\$ for a dollar sign, or ~/ for the home folder"
        : names_tools ? mistake_in_tools(pattern)
                      : NULL;
    return !mistake || fail(error, "could never fire: %s", mistake);
}

/* What a pattern for a whole command line has, but a simple command's text has lost. */
static const char *mistake_of_raw_text(Str pattern)
{
    bool anchored = str_eat(&pattern, STR("^"));
    if (str_has_char(pattern, '|'))
        return NULL;
    if (anchored && (str_starts(pattern, STR("/")) || str_starts(pattern, STR("\\./")) ||
                     str_starts(pattern, STR("./"))))
        return "the program is named without its folder, so write ^deploy\\.sh for ./deploy.sh";
    size_t name = 0;
    while (name < pattern.len && (is_upper(pattern.ptr[name]) || pattern.ptr[name] == '_'))
        name++;
    if ((anchored && name > 0 && str_starts(str_skip(pattern, name), STR("="))) ||
        str_starts(pattern, STR(">")))
        return "assignments and redirections are no part of a command; use `path` for the file, or "
               "`input: {command: ...}` for the whole line";
    return NULL;
}

const char *mistake_in_command(Str pattern)
{
    if (has_any(pattern, "\\\\b \\\\s \\\\w \\\\d"))
        return "outside double quotes, write each backslash once";
    if (str_starts(pattern, STR("/")) &&
        (str_starts(pattern, STR("/^")) || str_ends(pattern, STR("$/")) ||
         str_ends(pattern, STR("/i"))))
        return "write the pattern without slashes around it, and (?i) to ignore case";
    if (!has_any(pattern, "[^ (?! (?<!") && has_any(pattern, "\\| [|] &&"))
        return "it is tried on each simple command, not across | or &&; `input: {command: ...}` "
               "sees the whole line";
    return mistake_of_raw_text(pattern);
}

bool mistake_starts_relative(Str pattern)
{
    if (str_has_char(pattern, '|') || !str_eat(&pattern, STR("^")))
        return false;
    bool dot = str_eat(&pattern, STR("\\."));
    if (!dot && !(pattern.len && is_alnum(pattern.ptr[0])))
        return false;
    Str after = str_skip(pattern, !dot);
    return after.len == 0 || !str_has_char(STR("?*{"), after.ptr[0]);
}

const char *mistake_in_path(Str pattern)
{
    bool glob = has_any(pattern, "/*. /*\\.") && !has_any(pattern, "/*.* /*.+");
    return glob ? "this is a regular expression, so write [^/]* in place of *" : NULL;
}
