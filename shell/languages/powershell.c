#include "shell/languages/powershell.h"

#include "base/text/buf.h"

/* Deeper brackets only end a statement. */
enum { MOST_DEPTH = 16 };

typedef struct {
    Str rest;
    Buf out;
    int depth;
} Rewording;

static void reword_block(Rewording *text);

static char peek(const Rewording *text, size_t ahead)
{
    return ahead < text->rest.len ? text->rest.ptr[ahead] : '\0';
}

static char take(Rewording *text)
{
    char c = peek(text, 0);
    text->rest = str_skip(text->rest, 1);
    return c;
}

static Str take_until(Rewording *text, Str closer)
{
    Str inside = str_take(text->rest, str_find(text->rest, closer));
    text->rest = str_skip(text->rest, inside.len + closer.len);
    return inside;
}

static void add_literal(Rewording *text, char c)
{
    if (c == '\n') {
        buf_add(&text->out, STR("'\n'"));
        return;
    }
    if (!is_alnum(c) && !str_has_char(STR("-_./:,+@"), c))
        buf_add_char(&text->out, '\\');
    buf_add_char(&text->out, c ? c : ' ');
}

static void add_path_character(Rewording *text, char c)
{
    add_literal(text, c == '\\' ? '/' : c);
}

static void reword_brackets(Rewording *text)
{
    if (text->depth == MOST_DEPTH) {
        buf_add(&text->out, STR("''\n:"));
        return;
    }
    text->depth++;
    buf_add(&text->out, STR("\"$( "));
    reword_block(text);
    buf_add(&text->out, STR(")\""));
    text->depth--;
}

/* After the dollar. Names have no letter case, and the environment's are written in capitals. */
static Str take_name(Rewording *text)
{
    bool braced = str_eat(&text->rest, STR("{"));
    str_eat_nocase(&text->rest, STR("env:"));
    Buf name = buf_new(text->out.arena);
    while (is_alnum(peek(text, 0)) || peek(text, 0) == '_') {
        char c = take(text);
        buf_add_char(&name, is_lower(c) ? (char)(c - 'a' + 'A') : c);
    }
    if (braced)
        take_until(text, STR("}"));
    return name.len && !is_digit(name.ptr[0]) ? buf_str(&name) : STR("UNKNOWN");
}

static void reword_dollar(Rewording *text)
{
    if (str_eat(&text->rest, STR("("))) {
        reword_brackets(text);
        return;
    }
    Str name = take_name(text);
    if (str_in(name, "TEMP TMP"))
        buf_add(&text->out, STR("/tmp"));
    else if (str_is(name, "NULL"))
        buf_add(&text->out, STR("/dev/null"));
    else
        buf_format(&text->out, "\"${%s}\"", str_is(name, "USERPROFILE") ? "HOME" : name.ptr);
}

static void mark_drive(Rewording *text)
{
    Str drive = str_take(text->rest, str_find_char(str_take(text->rest, 9), ':'));
    char after = peek(text, drive.len + 1);
    bool is_drive =
        peek(text, drive.len) == ':' &&
        (drive.len == 1 ? is_letter(drive.ptr[0]) && !is_alnum(after)
                        : str_in_nocase(drive, "env alias function variable cert hklm hkcu"));
    if (is_drive) {
        buf_format(&text->out, "\"${%.*s}\"", STR_ARG(drive));
        text->rest = str_skip(text->rest, drive.len);
    } else if (str_starts(text->rest, STR("\\"))) {
        buf_add(&text->out, STR("\"${DRIVE}\""));
    }
}

static void reword_string(Rewording *text, char quote)
{
    buf_add(&text->out, STR("''"));
    mark_drive(text);
    while (text->rest.len) {
        char c = take(text);
        if (c == quote && peek(text, 0) != quote)
            return;
        if (c == quote || (c == '`' && quote == '"'))
            add_literal(text, take(text));
        else if (c == '$' && quote == '"')
            reword_dollar(text);
        else
            add_path_character(text, c);
    }
}

static void reword_here_string(Rewording *text, char quote)
{
    buf_add(&text->out, STR("''"));
    Str inside = str_trim(take_until(text, (Str){(char[]){'\n', quote, '@'}, 3}));
    for (size_t i = 0; i < inside.len; i++)
        add_literal(text, inside.ptr[i]);
}

static bool ends_word(char c)
{
    return is_space(c) || str_has_char(STR(";|&,)}>\0"), c);
}

static bool is_quote(char c)
{
    return c == '\'' || c == '"';
}

static void reword_word(Rewording *text)
{
    const char *start = text->rest.ptr;
    mark_drive(text);
    do {
        bool first = text->rest.ptr == start;
        char c = take(text);
        if (c == '@' && first && is_quote(peek(text, 0)) && is_space(peek(text, 1))) {
            reword_here_string(text, take(text));
        } else if (c == '@' && !first && str_eat(&text->rest, STR("{"))) { /* stash@{0} */
            Str inside = take_until(text, STR("}"));
            buf_add(&text->out, STR("@\\{"));
            for (size_t i = 0; i < inside.len; i++)
                add_literal(text, inside.ptr[i]);
            buf_add(&text->out, STR("\\}"));
        } else if (is_quote(c)) {
            reword_string(text, c);
        } else if (c == '$') {
            reword_dollar(text);
        } else if (c == '(' || c == '{') {
            reword_brackets(text);
        } else if (c == '*' || c == '?' || (c == '~' && first)) {
            buf_add_char(&text->out, c);
        } else {
            add_path_character(text, c == '`' ? take(text) : c);
        }
    } while (!ends_word(peek(text, 0)));
}

static void skip_blanks(Rewording *text)
{
    for (;;) {
        char c = peek(text, 0);
        if (str_eat(&text->rest, STR("<#")))
            take_until(text, STR("#>"));
        else if (c == '#')
            text->rest = str_skip(text->rest, str_find_char(text->rest, '\n'));
        else if (c == ',' || (is_space(c) && c != '\n'))
            take(text);
        else if (!str_eat(&text->rest, STR("`\n")) && !str_eat(&text->rest, STR("`\r\n")))
            return;
    }
}

/* A variable is known only if it is given a string. Anything else is a statement of its own. */
static bool reword_assignment(Rewording *text)
{
    Rewording ahead = *text;
    if (take(&ahead) != '$')
        return false;
    Str name = take_name(&ahead);
    skip_blanks(&ahead);
    if (take(&ahead) != '=')
        return false;
    skip_blanks(&ahead);
    text->rest = ahead.rest;
    buf_format(&text->out, "%s=", name.ptr);
    if (is_quote(peek(text, peek(text, 0) == '@')))
        reword_word(text);
    else
        buf_add(&text->out, STR("\"${UNKNOWN}\""));
    return true;
}

/* A keyword of sh means nothing here, and a statement that starts with a value only prints it. */
static void reword_program(Rewording *text, bool called)
{
    size_t length = 0;
    while (!ends_word(peek(text, length)) && !str_has_char(STR("({'\"$`"), peek(text, length)))
        length++;
    Str name = str_take(text->rest, length);
    bool is_whole = ends_word(peek(text, length));
    const char *known = str_in_nocase(name, "remove-item ri del erase rd")        ? "Remove-Item"
                        : str_in_nocase(name, "set-location push-location sl cd") ? "cd"
                        : str_in_nocase(name, "get-content gc type")              ? "cat"
                                                                                  : NULL;
    if (known && is_whole) {
        buf_add(&text->out, str_from(known));
        text->rest = str_skip(text->rest, length);
        return;
    }
    bool is_value = length == 0 || str_has_char(STR("@[-"), name.ptr[0]);
    buf_add(&text->out, is_value && !called ? STR("echo ") : STR("''"));
    reword_word(text);
    if (str_ends(buf_str(&text->out), STR(".exe")))
        text->out.len -= strlen(".exe");
}

static bool reword_redirection(Rewording *text)
{
    size_t stream = is_digit(peek(text, 0)) || peek(text, 0) == '*';
    if (peek(text, stream) != '>')
        return false;
    bool is_output = !stream || peek(text, 0) == '1' || peek(text, 0) == '*';
    text->rest = str_skip(text->rest, stream + 1);
    bool appends = str_eat(&text->rest, STR(">"));
    if (str_eat(&text->rest, STR("&")))
        take(text);
    else if (skip_blanks(text), !ends_word(peek(text, 0))) {
        buf_format(&text->out, " %s%s", is_output ? ">" : "2>", appends ? "> " : " ");
        reword_word(text);
    }
    return true;
}

/* A separator is written only once a statement follows it, so that the result always parses. */
static void reword_block(Rewording *text)
{
    const char *separator = "";
    bool in_statement = false, called = false;
    while (skip_blanks(text), text->rest.len) {
        char c = peek(text, 0);
        if (in_statement && reword_redirection(text))
            continue;
        if (ends_word(c) || (!in_statement && c == '.' && peek(text, 1) == ' ')) {
            take(text);
            if ((c == ')' || c == '}') && text->depth > 0)
                return;
            if (in_statement)
                separator = c == '|' && peek(text, 0) != '|' ? " | " : "\n";
            in_statement = false;
            called = c == '&' || c == '.';
        } else if (in_statement) {
            buf_add_char(&text->out, ' ');
            reword_word(text);
        } else {
            buf_add(&text->out, str_from(separator));
            separator = "\n";
            in_statement = !reword_assignment(text);
            if (in_statement)
                reword_program(text, called);
        }
    }
}

Str powershell_as_sh(Arena *arena, Str text)
{
    Rewording rewording = {.rest = text, .out = buf_new(arena)};
    reword_block(&rewording);
    return buf_str(&rewording.out);
}
