#include "shell/languages/code.h"

enum { DEEPEST_EXPRESSION = 24, LONGEST_JOINED = 4096 };

static CodeValue read_expression(Code *code);

static char peek(const Code *code, size_t ahead)
{
    return ahead < code->rest.len ? code->rest.ptr[ahead] : '\0';
}

static void advance(Code *code, size_t count)
{
    code->rest = str_skip(code->rest, count);
}

static bool speaks(const Code *code, const char *languages)
{
    return str_in(code->language, languages);
}

static void skip_blanks(Code *code, bool lines)
{
    for (;;) {
        char c = peek(code, 0);
        bool slashes = c == '/' && speaks(code, "javascript php");
        if (c == ' ' || c == '\t' || c == '\r' || (c == '\n' && lines))
            advance(code, 1);
        else if ((c == '#' && !speaks(code, "javascript lua")) || (slashes && peek(code, 1) == '/'))
            advance(code, str_find_char(code->rest, '\n'));
        else if (slashes && peek(code, 1) == '*')
            advance(code, str_take(code->rest, str_find(code->rest, STR("*/"))).len + 2);
        else
            return;
    }
}

static Str read_name(Code *code)
{
    size_t length = peek(code, 0) == '$' || peek(code, 0) == '@';
    while (is_name_char(peek(code, length)))
        length++;
    Str name = str_take(code->rest, length);
    advance(code, length);
    return name;
}

static CodeValue variable_named(Code *code, Str name)
{
    const MapEntry *entry = map_find(&code->variables, name);
    return entry ? *(CodeValue *)entry->value : value_lost(name);
}

/* A long text keeps only its start, so that building one piece by piece takes linear time. */
static CodeValue concatenated(Code *code, CodeValue first, CodeValue second)
{
    if (first.text.text.len > LONGEST_JOINED)
        return (CodeValue){.text = first.text};
    walk_spend(code->run->walk, (first.text.text.len + second.text.text.len) / 16);
    return (CodeValue){.text = field_concat(code->run->arena, first.text, second.text),
                       .followed = first.followed && second.followed};
}

static CodeValue read_inside(Code *code, Str text)
{
    Str rest = code->rest;
    const char *start = code->start;
    code->rest = text;
    code->start = text.ptr;
    CodeValue value = read_expression(code);
    code->rest = rest;
    code->start = start;
    return value;
}

/* Fills in each `opener`...} of a template; Perl and PHP need only a "$". */
static CodeValue interpolate(Code *code, Str text, Str opener)
{
    CodeValue result = value_of(field_known(STR("")));
    Buf out = buf_new(code->run->arena);
    for (size_t at;
         (at = str_find(text, opener)) != STR_NOT_FOUND && walk_spend(code->run->walk, 4);) {
        field_append(&result.text, &out, field_known(str_take(text, at)));
        text = str_skip(text, at + (str_is(opener, "$") ? 0 : opener.len));
        size_t length = str_is(opener, "$") ? 1 + tree_name_length(str_skip(text, 1)) : 0;
        bool braced = length == 0 || str_starts(str_skip(text, length), STR("{"));
        Str inside = str_take(text, braced ? str_find_char(text, '}') : length);
        CodeValue value = read_inside(code, inside);
        walk_spend(code->run->walk, value.text.text.len);
        field_append(&result.text, &out, value.text);
        result.followed &= value.followed;
        text = str_skip(text, inside.len + braced);
    }
    field_append(&result.text, &out, field_known(text));
    return result;
}

static Str read_quoted(Code *code)
{
    char quote = peek(code, 0);
    size_t width =
        peek(code, 1) == quote && peek(code, 2) == quote && speaks(code, "python") ? 3 : 1;
    Str closer = str_take(code->rest, width);
    bool one_line =
        quote == '/' || (width == 1 && quote != '`' && speaks(code, "python javascript"));
    advance(code, width);
    size_t length = 0;
    for (char c; length < code->rest.len; length += c == '\\' ? 2 : 1) {
        c = peek(code, length);
        if ((c == quote && str_starts(str_skip(code->rest, length), closer)) ||
            (c == '\n' && one_line))
            break;
    }
    Str text = str_take(code->rest, length);
    advance(code, length + width);
    return text;
}

/* In brackets, Python joins strings that follow each other, on one line or several. */
static bool at_next_string(Code *code)
{
    Str before = code->rest;
    skip_blanks(code, true);
    bool follows = peek(code, 0) == '"' || peek(code, 0) == '\'';
    code->rest = follows ? code->rest : before;
    return follows;
}

static CodeValue read_string(Code *code, Str prefix)
{
    char quote = peek(code, 0);
    Str text = read_quoted(code);
    if (!str_has_char(prefix, 'r'))
        text = tree_unescape(code->run->arena, text);
    CodeValue value = value_of(field_known(text));
    if (str_has_char(prefix, 'f'))
        value = interpolate(code, text, STR("{"));
    else if (quote == '`' && speaks(code, "javascript"))
        value = interpolate(code, text, STR("${"));
    else if (quote != '\'' && speaks(code, "ruby perl php"))
        value = interpolate(code, text, speaks(code, "ruby") ? STR("#{") : STR("$"));
    if (quote == '`' && (speaks(code, "ruby perl php") || str_is(prefix, "$")))
        code_run_shell(code, value);
    return value;
}

/* The first expression of each comma-separated item, up to `closer`. Keyword arguments that
 * name no path or command are read for what they do, and left out. */
static void read_items(Code *code, char closer, Call *call)
{
    const char *start = code->rest.ptr;
    bool fresh = true;
    for (skip_blanks(code, closer != '\n'); code->rest.len > 0; skip_blanks(code, closer != '\n')) {
        char c = peek(code, 0);
        if (c == closer || (closer == '\n' && (c == ';' || c == '}' || c == ')')))
            break;
        Str after_name = str_skip(code->rest, tree_name_length(code->rest));
        Str name = str_take(code->rest, code->rest.len - after_name.len);
        bool keyword = name.len > 0 && str_starts(after_name, STR("=")) &&
                       !str_in(name, "path file args cmd command src dst");
        bool folder = str_is(name, "cwd") && (keyword || str_eat(&after_name, STR(":")));
        if (folder && !keyword)
            code->rest = after_name;
        CodeValue value = read_expression(code);
        while (value.followed && speaks(code, "python") && at_next_string(code))
            value = concatenated(code, value, read_expression(code));
        if (fresh && c != ',' && !keyword)
            *LIST_PUSH(code->run->arena, &call->arguments) = value;
        if (folder)
            call->folder = value;
        call->taint |= value.text.taint;
        fresh = c == ',';
    }
    call->source = str_between(start, code->rest.ptr);
    advance(code, closer != '\n');
}

static CodeValue read_bracketed(Code *code)
{
    char opener = peek(code, 0);
    Call inside = {0};
    advance(code, 1);
    size_t loops = code->loops;
    read_items(code, opener == '(' ? ')' : ']', &inside);
    /* A comprehension uses its variable before it binds it. */
    if (code->loops == loops + 1 && speaks(code, "python") && !code->rereading) {
        code->rereading = true;
        read_inside(code, inside.source);
        code->rereading = false;
    }
    if (opener == '(' && inside.arguments.count == 1)
        return inside.arguments.items[0];
    CodeValue list = value_lost(STR(""));
    list.followed = true;
    for (size_t i = 0; i < inside.arguments.count; i++) {
        fields_add(code->run->arena, &list.items, inside.arguments.items[i].text);
        list.followed &= inside.arguments.items[i].followed;
    }
    return list;
}

/* Perl's q, qq, qw and qx, and Ruby's %q, %w and %x, with any bracket or sign around the text. */
static CodeValue read_delimited(Code *code, char kind)
{
    size_t pair = str_find_char(STR("({["), peek(code, 0));
    char closer = pair == STR_NOT_FOUND ? peek(code, 0) : ")}]"[pair];
    advance(code, 1);
    CodeValue value =
        value_of(field_known(str_take(code->rest, str_find_char(code->rest, closer))));
    advance(code, value.text.text.len + 1);
    if (kind == 'w')
        value.items = field_split(code->run->arena, value.text, STR(" \n"));
    if (kind == 'x')
        code_run_shell(code, value);
    return value;
}

static bool is_quote(char c)
{
    return c == '"' || c == '\'' || c == '`';
}

/* Perl and Ruby leave out the parentheses. */
static bool at_bare_arguments(Code *code, Str name)
{
    if (!speaks(code, "perl ruby lua applescript") || name.len == 0 || !is_letter(name.ptr[0]) ||
        peek(code, 0) != ' ')
        return false;
    return is_quote(peek(code, 1)) || str_starts(code->rest, STR(" glob")) ||
           str_starts(code->rest, STR(" q")) || peek(code, 1) == '$' ||
           (is_upper(peek(code, 1)) && speaks(code, "ruby"));
}

static CodeValue read_call(Code *code, CodeValue receiver, Str name)
{
    Call call = {.receiver = receiver, .name = name};
    char closer = peek(code, 0) == '(' ? ')' : '\n';
    advance(code, 1);
    read_items(code, closer, &call);
    return code_call(code, &call);
}

static void assign(Code *code, Str name, CodeValue value)
{
    CodeValue *kept = ARENA_NEW(code->run->arena, CodeValue);
    *kept = value;
    map_put(&code->variables, name)->value = kept;
}

/* The ": str" of `name: str = value`. */
static void skip_annotation(Code *code)
{
    Str before = code->rest;
    if (!str_eat(&code->rest, STR(": ")) || !str_in(read_name(code), "str Path list"))
        code->rest = before;
}

/* An assignment, or a loop's `NAME in` or `NAME of`, after which the name stands for each item. */
static void read_binding(Code *code, Str name)
{
    Str before = code->rest;
    if (speaks(code, "python"))
        skip_annotation(code);
    skip_blanks(code, false);
    if (str_eat(&code->rest, STR("+="))) {
        CodeValue more = read_expression(code), start = variable_named(code, name);
        assign(code, name, start.items.count > 0 ? start : concatenated(code, start, more));
        return;
    }
    bool assigns = peek(code, 0) == '=' && !str_has_char(STR("=>~"), peek(code, 1));
    if (!assigns && !(code->after_for &&
                      (str_starts(code->rest, STR("in ")) || str_starts(code->rest, STR("of "))))) {
        code->rest = before;
        return;
    }
    advance(code, assigns ? 1 : 2);
    CodeValue value = read_expression(code);
    /* Of `for root, folders, files in os.walk(x)`, it is the first name that holds x. */
    assign(code, !assigns && str_is(value.name, "walk") ? code->first_of_for : name, value);
    code->loops += !assigns;
    code->after_for = false;
}

/* import NAME as OTHER */
static bool read_renaming(Code *code, Str name)
{
    if (!str_eat(&code->rest, STR(" as ")))
        return false;
    assign(code, read_name(code), value_lost(name));
    return true;
}

static CodeValue read_named(Code *code)
{
    Str name = read_name(code);
    if (is_quote(peek(code, 0)) && str_in(name, "r f b u rb br rf fr $"))
        return read_string(code, name);
    if (str_in(name, "q qq qw qx") && speaks(code, "perl"))
        return read_delimited(code, name.ptr[name.len - 1]);
    if (str_in(name, "s m y tr") && peek(code, 0) == '/' && speaks(code, "perl")) {
        read_quoted(code);
        return value_lost(STR(""));
    }
    if (read_renaming(code, name))
        return value_lost(name);
    if (str_in(name, "await new")) {
        skip_blanks(code, false);
        return read_expression(code);
    }
    if (str_is(name, "for")) {
        Str names = str_skip(code->rest, 1);
        code->after_for = true;
        code->first_of_for = str_take(names, tree_name_length(names));
    }
    if (str_in(name, "def function sub")) {
        skip_blanks(code, false);
        return value_lost(read_name(code));
    }
    if (peek(code, 0) == '(' || at_bare_arguments(code, name)) {
        Str original = variable_named(code, name).name;
        return read_call(code, value_lost(STR("")), original.len ? original : name);
    }
    read_binding(code, name);
    return variable_named(code, name);
}

/* A slash starts a regular expression where no value stands before it. */
static bool at_pattern(const Code *code)
{
    const char *before = code->rest.ptr;
    while (before > code->start && before[-1] == ' ')
        before--;
    return !speaks(code, "python php lua") &&
           (before == code->start || str_has_char(STR("(,=~:;!&|{\nf"), before[-1]));
}

static CodeValue read_primary(Code *code)
{
    char c = peek(code, 0);
    if (is_quote(c))
        return read_string(code, STR(""));
    if (c == '(' || c == '[')
        return read_bracketed(code);
    if (is_digit(c))
        return value_of(field_known(read_name(code)));
    if (is_name_char(c) || c == '$' || c == '@')
        return read_named(code);
    if (c == '%' && speaks(code, "ruby") && str_has_char(STR("qwx"), peek(code, 1))) {
        char kind = peek(code, 1);
        advance(code, 2);
        return read_delimited(code, kind);
    }
    if (c == '/' && at_pattern(code))
        read_quoted(code);
    else
        advance(code, c == '\\' ? 2 : 1);
    if (c == '.' && is_letter(peek(code, 0)) && !speaks(code, "perl php")) {
        Str name = read_name(code);
        return peek(code, 0) == '(' ? read_call(code, value_lost(STR(".")), name)
                                    : value_lost(name);
    }
    return value_lost(STR(""));
}

static bool eat_member_sign(Code *code)
{
    size_t length = peek(code, 0) == '.' && !speaks(code, "perl php")                        ? 1
                    : str_starts(code->rest, STR("::")) || str_starts(code->rest, STR("->")) ? 2
                                                                                             : 0;
    if (length == 0 || !is_name_char(peek(code, length)))
        return false;
    advance(code, length);
    return true;
}

static CodeValue read_term(Code *code)
{
    bool operand = is_name_char(peek(code, 0)) || str_has_char(STR("\"'`([$@"), peek(code, 0));
    CodeValue value = read_primary(code);
    while (operand) {
        if (eat_member_sign(code)) {
            Str name = read_name(code);
            bool called = peek(code, 0) == '(' || at_bare_arguments(code, name);
            value = called ? read_call(code, value, name)
                           : code_member(code, value, value_of(field_known(name)));
        } else if (peek(code, 0) == '[' || (peek(code, 0) == '{' && str_is(value.name, "$ENV"))) {
            Call index = {0};
            char closer = peek(code, 0) == '[' ? ']' : '}';
            advance(code, 1);
            read_items(code, closer, &index);
            value =
                code_member(code, value,
                            index.arguments.count ? index.arguments.items[0] : value_lost(STR("")));
        } else {
            break;
        }
    }
    return value;
}

/* Terms joined by "+", by Perl's "." or by pathlib's "/". Always consumes something. */
static CodeValue read_expression(Code *code)
{
    if (code->depth >= DEEPEST_EXPRESSION || !walk_spend(code->run->walk, 1)) {
        advance(code, 1);
        return value_lost(STR(""));
    }
    code->depth++;
    skip_blanks(code, false);
    CodeValue value = read_term(code);
    for (skip_blanks(code, false); value.followed; skip_blanks(code, false)) {
        char sign = peek(code, 0);
        if (sign != '+' && sign != '/' && sign != '%' && !(sign == '.' && speaks(code, "perl php")))
            break;
        advance(code, 1);
        skip_blanks(code, false);
        CodeValue more = read_term(code);
        if (!walk_spend(code->run->walk, (value.text.text.len + more.text.text.len) / 8))
            break;
        if (sign == '%')
            value = code_format(code, value, STR("%s"), more);
        else
            value = sign == '/' ? code_under(code, value, more) : concatenated(code, value, more);
    }
    code->depth--;
    return value;
}

void run_code(Run *run, Str language, ShellField text, FieldList arguments)
{
    run_note_source(run, text);
    if (!walk_spend(run->walk, text.text.len) || !walk_descend(run->walk))
        return;
    Code code = {.run = run,
                 .language = language,
                 .start = text.text.ptr,
                 .rest = text.text,
                 .arguments = arguments,
                 .variables = map_new(run->arena)};
    ShellScope saved = scope_save(run->walk);
    for (skip_blanks(&code, true); code.rest.len > 0; skip_blanks(&code, true))
        read_expression(&code);
    scope_restore(run->walk, saved);
    run->walk->depth--;
}
