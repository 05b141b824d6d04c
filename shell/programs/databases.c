/* Database clients and migration tools: the statements that they are given, and where. */
#include "shell/programs/run.h"

typedef struct {
    const Run *run;
    Buf out;
    bool backslashes; /* escape a quote inside a string */
    bool hashes;      /* start a comment */
    bool slashes;     /* "//" starts a comment, and "--" does not */
    bool lines;       /* a line is a statement */
    bool in_block;
} Masker;

static char last_char(const Buf *out)
{
    return out->len ? out->ptr[out->len - 1] : ';';
}

static void add_space(Buf *out)
{
    if (last_char(out) != ' ' && last_char(out) != ';')
        buf_add_char(out, ' ');
}

static void end_statement(Buf *out)
{
    out->len -= last_char(out) == ' ';
    if (last_char(out) != ';')
        buf_add_char(out, ';');
}

static Str after(Str text, Str closer)
{
    size_t at = str_find(text, closer);
    return str_skip(text, at == STR_NOT_FOUND ? text.len : at + closer.len);
}

static Str skip_string(const Masker *masker, Str text)
{
    size_t i = 1;
    while (i < text.len && text.ptr[i] != text.ptr[0])
        i += masker->backslashes && text.ptr[i] == '\\' ? 2 : 1;
    return str_skip(text, i + 1);
}

static bool ends_with_do(const Buf *out)
{
    return out->len >= 3 && str_eq_nocase((Str){out->ptr + out->len - 3, 3}, STR("do "));
}

static Str mask_next(Masker *masker, Str text);

static void include_file(Masker *masker, Str name)
{
    ShellWalk *walk = masker->run->walk;
    name = str_trim(name);
    if (name.len > 2 && str_has_char(STR("'\""), name.ptr[0]))
        name = str_take(str_skip(name, 1), name.len - 2);
    Str text = run_read_script(masker->run, field_known(name)).text;
    if (!walk_spend(walk, text.len) || !walk_descend(walk))
        return;
    while (text.len > 0)
        text = mask_next(masker, text);
    end_statement(&masker->out);
    walk->depth--;
}

/* A client's own command, such as \c or .mode, ends with its line. Some run a shell or a file. */
static Str take_client_command(Masker *masker, Str text)
{
    Str line = {0}, name = {0};
    str_next(&text, '\n', &line);
    run_follow_setting(masker->run, field_known(line), "\\! .shell .system");
    str_next(&line, ' ', &name);
    if (str_in(name, "\\i \\ir \\include \\. .read"))
        include_file(masker, str_take(line, str_find_char(line, ';')));
    return text;
}

/* MySQL's `source FILE` ends with its line or a semicolon. */
static Str take_source(Masker *masker, Str text)
{
    size_t end = 0;
    while (end < text.len && text.ptr[end] != ';' && text.ptr[end] != '\n')
        end++;
    include_file(masker, str_skip(str_take(text, end), sizeof "source"));
    return str_skip(text, end);
}

/* The length of a line feed and the GO, alone on its line, that ends a batch in T-SQL; else 0. */
static size_t batch_end(Str text)
{
    if (!str_eq_nocase(str_take(text, 3), STR("\ngo")))
        return 0;
    Str after = str_skip(text, 3);
    return after.len == 0 || after.ptr[0] == '\n' || after.ptr[0] == '\r' ? 3 : 0;
}

/* Takes one string, comment or character. */
static Str mask_next(Masker *masker, Str text)
{
    Buf *out = &masker->out;
    char c = text.ptr[0];
    if (c == '\'' || c == '"' || c == '`') {
        buf_add(out, (Str){(char[]){c, c}, 2});
        return skip_string(masker, text);
    }
    if (str_starts(text, masker->slashes ? STR("//") : STR("--")) || (c == '#' && masker->hashes))
        return str_skip(text, str_find_char(text, '\n'));
    /* $$ quotes a string, except that the block after DO is run. */
    if (str_starts(text, STR("$$")) && !masker->in_block && !ends_with_do(out))
        return after(str_skip(text, 2), STR("$$"));
    if (str_eat(&text, STR("$$"))) {
        masker->in_block = !masker->in_block;
        end_statement(out);
        return text;
    }
    /* MySQL runs a comment that starts with "!" and a version. */
    if (masker->hashes && str_eat(&text, STR("/*!"))) {
        while (text.len > 0 && is_digit(text.ptr[0]))
            text = str_skip(text, 1);
        return text;
    }
    if (str_starts(text, STR("/*"))) {
        add_space(out);
        return after(text, STR("*/"));
    }
    if (last_char(out) == ';' && (c == '\\' || (c == '.' && !masker->slashes)))
        return take_client_command(masker, text);
    if (last_char(out) == ';' && masker->hashes && str_eq_nocase(str_take(text, 7), STR("source ")))
        return take_source(masker, text);
    size_t go = c == '\n' && !masker->lines ? batch_end(text) : 0;
    if (c == ';' || (c == '\n' && masker->lines) || go)
        end_statement(out);
    else if (is_space(c))
        add_space(out);
    else
        buf_add_char(out, c);
    return str_skip(text, go ? go : 1);
}

void run_add_statements(const Run *run, Str text)
{
    Str earlier = run_command(run)->script;
    if (text.len == 0 || !walk_spend(run->walk, text.len + earlier.len / 8))
        return;
    Masker masker = {.run = run,
                     .out = buf_new(run->arena),
                     .hashes = row_has(run->row, MARK_MYSQL),
                     .slashes = row_has(run->row, MARK_JAVASCRIPT),
                     .lines = row_has(run->row, MARK_LINES)};
    masker.backslashes = masker.hashes || masker.slashes || masker.lines;
    buf_add(&masker.out, earlier);
    while (text.len > 0)
        text = mask_next(&masker, text);
    end_statement(&masker.out);
    run_command(run)->script = buf_str(&masker.out);
}

/* Some options mean SQL in any program. The vaguer ones do once a word has named a database. */
void run_find_statements(const Run *run)
{
    bool of_database = false;
    for (size_t i = 1; i < run->words.count; i++) {
        Str text = run->words.items[i].text, before = run->words.items[i - 1].text;
        of_database |=
            i <= 4 && !str_has_char(before, ' ') && !str_has_char(before, '.') &&
            (str_contains(before, STR("sql")) || str_ends(before, STR("-shell")) ||
             str_ends_in(before, "db database databases") || str_in(before, "pg postgres"));
        if (str_starts(text, STR("-")))
            str_next(&text, '=', &before);
        if (str_has_char(text, ' ') &&
            (str_in(before, "--sql --sqls --ddl --statement --query-string --cql") ||
             (of_database &&
              str_in(before, "-c -e -q -Q --command --execute --query query sql exec execute"))))
            run_add_statements(run, text);
    }
}

/* Whether a name has "test" or its like as a word: shop_test, test.db, but not latest. */
static bool names_scratch(Str name)
{
    for (size_t start = 0, i = 0; i <= name.len; i++) {
        if (i < name.len && is_letter(name.ptr[i]))
            continue;
        if (str_in(str_skip(str_take(name, i), start), "test tests testdb tmp temp scratch"))
            return true;
        start = i + 1;
    }
    return false;
}

/* The name in a path or a URL. */
static Str last_segment(Str name)
{
    name = str_take(name, str_find_char(name, '?'));
    size_t slash = str_find_last_char(name, '/');
    return slash == STR_NOT_FOUND ? name : str_skip(name, slash + 1);
}

/* SQLite's file:NAME?mode=ro. Its own commands and ATTACH can reach other files. */
static bool opens_read_only(const Run *run)
{
    Str file = run->operands.count > 0 ? run->operands.items[0].text : STR("");
    Str script = arena_lowercase(run->arena, run_command(run)->script);
    return row_has(run->row, MARK_FILE_FIRST) && str_starts(file, STR("file:")) &&
           str_ends_in(file, "?mode=ro ?immutable=1") && !str_contains(script, STR("attach ")) &&
           !str_contains(script, STR(".open"));
}

static bool is_scratch_database(Run *run)
{
    const StrList *environment = &run_command(run)->environment;
    for (size_t i = 0; i < environment->count; i++)
        if (str_ends(environment->items[i], STR("_ENV=test")))
            return true;
    const RunOption *named = run_option(run, "--database --env");
    if (row_has(run->row, MARK_FILE_FIRST)) {
        /* A database in memory has nothing to lose but what the statements make. */
        Str script = arena_lowercase(run->arena, run_command(run)->script);
        if (run->operands.count == 0)
            return str_contains(script, STR("create ")) && !str_contains(script, STR("attach "));
        ShellField file = run->operands.items[0];
        if (str_is(file.text, ":memory:") ||
            walk_locate(run->walk, file, ACCESS_READ, 0).place == PLACE_TEMP)
            return true;
    }
    if (named)
        return names_scratch(last_segment(named->value.text));
    return row_has(run->row, MARK_DATABASE_FIRST) && run->operands.count > 0 &&
           !run->operands.items[0].unknown &&
           names_scratch(last_segment(run->operands.items[0].text));
}

/* DROP DATABASE names its own target, whichever database the client is connected to. */
static bool drops_kept_database(Str script)
{
    for (Str statement; str_next(&script, ';', &statement);) {
        if (!str_eat_nocase(&statement, STR("drop database ")))
            continue;
        str_eat_nocase(&statement, STR("if exists "));
        Str name = str_take(statement, tree_name_length(statement));
        if (name.len > 0 && !names_scratch(name))
            return true;
    }
    return false;
}

static bool rolls_back(Str script)
{
    Str last = STR(";rollback;");
    return script.len > last.len && str_eq_nocase(str_skip(script, script.len - last.len), last) &&
           (str_eat_nocase(&script, STR("begin;")) ||
            str_eat_nocase(&script, STR("begin transaction;")) ||
            str_eat_nocase(&script, STR("start transaction;"))) &&
           !str_contains(script, STR("COMMIT")) && !str_contains(script, STR("commit"));
}

void run_database(Run *run)
{
    for (size_t i = 0; i < run->options.count; i++) {
        const RunOption *option = &run->options.items[i];
        if (option->takes == ARG_CODE)
            run_add_statements(run, option->value.text);
        else if (option->takes == ARG_SCRIPT)
            run_add_statements(run, run_script_text(run, option->value).text);
    }
    /* As in `supabase db query SQL`. */
    if (run->operands.count > 2 && !row_has(run->row, MARK_STATEMENTS) &&
        str_is(run->operands.items[1].text, "query"))
        run_add_statements(run, run->operands.items[2].text);
    if (row_has(run->row, MARK_LINES))
        run_add_statements(run, field_join(run->arena, run->operands, STR(" ")).text);
    for (size_t i = row_has(run->row, MARK_FILE_FIRST);
         row_has(run->row, MARK_STATEMENTS) && i < run->operands.count; i++)
        run_add_statements(run, run->operands.items[i].text);
    if (row_has(run->row, MARK_FILE_FIRST) && run->operands.count > 0 &&
        !str_is(run->operands.items[0].text, ":memory:"))
        run_touch_as(run, run->operands.items[0], ARG_LOADED, 0);
    if (!row_has(run->row, MARK_NO_INPUT))
        run_add_statements(run, walk_stream_to_run(run->walk, run->input).text);
    if (is_scratch_database(run) && !drops_kept_database(run_command(run)->script))
        run_mark(run, TRAIT_DISPOSABLE);
    if (rolls_back(run_command(run)->script) || opens_read_only(run))
        run_mark(run, TRAIT_DRY_RUN);
}
