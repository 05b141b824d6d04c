/* Options and operands, by the row's spec. */
#include "shell/programs/run.h"

enum { MOST_SUBCOMMANDS = 3 };

typedef struct {
    Run *run;
    size_t next; /* word */
    Str path;    /* the program and the subcommands so far */
    Str inherited[MOST_SUBCOMMANDS];
    size_t inherited_count;
} Reader;

/* Searches for the spelling itself, since most of a spec is other options. */
static bool find_in_spec(Str spec, Str name, bool abbreviated, RunOption *option)
{
    for (size_t from = 0, at; (at = str_find(str_skip(spec, from), name)) != STR_NOT_FOUND;
         from = at + 1) {
        at += from;
        size_t after = at + name.len;
        if ((at > 0 && spec.ptr[at - 1] != ' ' && spec.ptr[at - 1] != ',') ||
            (!abbreviated && after < spec.len && !str_has_char(STR(" ,="), spec.ptr[after])))
            continue;
        Str entry = str_skip(spec, at);
        entry = str_take(entry, str_find_char(entry, ' '));
        Str names = str_take(entry, str_find_char(entry, '='));
        size_t comma = str_find_last_char(names, ',');
        option->name = comma == STR_NOT_FOUND ? names : str_skip(names, comma + 1);
        option->role = names.len == entry.len ? '\0' : entry.ptr[entry.len - 1];
        return true;
    }
    return false;
}

static RunOption describe(const Reader *reader, Str name)
{
    RunOption option = {.name = name};
    Row row = reader->run->row;
    bool found = find_in_spec(row.spec, name, false, &option);
    for (size_t i = reader->inherited_count; !found && i > 0; i--)
        found = find_in_spec(reader->inherited[i - 1], name, false, &option);
    if (!found && name.len > 2 && row_has(row, "+abbreviates"))
        find_in_spec(row.spec, name, true, &option);
    return option;
}

static bool needs_value(const RunOption *option)
{
    return option->role && option->role != '?' && option->role != 'P';
}

static void add_option(Reader *reader, RunOption option)
{
    Run *run = reader->run;
    if (needs_value(&option) && !option.has_value && reader->next < run->words.count) {
        option.value = run->words.items[reader->next++];
        option.has_value = true;
        reader->next += option.role == '2';
    }
    walk_spend(run->walk, 2);
    *LIST_PUSH(run->arena, &run->options) = option;
}

static void read_long_option(Reader *reader, ShellField word)
{
    Run *run = reader->run;
    Str name = str_take(word.text, str_find_char(word.text, '='));
    size_t length = name.len;
    if (length > 2 && name.ptr[1] != '-' && row_has(run->row, "+long"))
        name = field_concat(run->arena, field_known(STR("-")), field_known(name)).text;
    RunOption option = describe(reader, name);
    option.has_value = length < word.text.len;
    option.value = field_skip(word, length + 1);
    add_option(reader, option);
}

static void read_cluster(Reader *reader, ShellField word)
{
    for (size_t i = 1; i < word.text.len && reader->run->walk->limit.len == 0; i++) {
        Str name = i == 1 && word.text.ptr[0] == '-'
                       ? str_take(word.text, 2)
                       : arena_copy(reader->run->arena, (Str){(char[]){'-', word.text.ptr[i]}, 2});
        RunOption option = describe(reader, name);
        option.has_value = option.role && option.role != 'P' && i + 1 < word.text.len;
        if (option.has_value) {
            option.value = field_skip(word, i + 1 + (word.text.ptr[i + 1] == '='));
            i = word.text.len;
        }
        add_option(reader, option);
    }
}

static bool enter_subcommand(Reader *reader, ShellField word)
{
    Run *run = reader->run;
    if (run->operands.count > 0 || run->subcommands.count == MOST_SUBCOMMANDS ||
        !row_has(run->row, "+sub"))
        return false;
    Str path = field_join(run->arena,
                          (FieldList){.items = (ShellField[]){field_known(reader->path), word},
                                      .count = 2},
                          STR(" "))
                   .text;
    Row row = programs_find(path);
    bool separate = row_has(run->row, "+separate");
    if (row.kind.len == 0 && !separate)
        return false;
    if (!separate)
        reader->inherited[reader->inherited_count++] = run->row.spec;
    run->row = row.kind.len ? row : (Row){.kind = run->row.kind};
    reader->path = path;
    fields_add(run->arena, &run->subcommands, word);
    return true;
}

/* A wrapper's options end where the command that it runs begins. */
static bool options_end(const Run *run)
{
    int64_t own = 0;
    str_to_int(row_value(run->row, "+own:"), &own);
    return row_has(run->row, "+stop") && run->operands.count > (size_t)own;
}

static bool is_option(const Run *run, Str word)
{
    return word.len > 1 &&
           (word.ptr[0] == '-' || (word.ptr[0] == '+' && row_has(run->row, "+plus")));
}

void run_read_words(Run *run)
{
    Str alias = row_value(run->row, "+as:");
    Reader reader = {.run = run, .next = 1, .path = alias.len ? alias : run->program};
    bool ended = row_has(run->row, "+raw");
    run->before_dashes = STR_NOT_FOUND;
    while (reader.next < run->words.count) {
        ShellField word = run->words.items[reader.next++];
        if (!ended && str_is(word.text, "--")) {
            ended = true;
            run->before_dashes = run->operands.count;
        } else if (ended || !is_option(run, word.text)) {
            if (ended || !enter_subcommand(&reader, word))
                fields_add(run->arena, &run->operands, word);
            ended = ended || options_end(run);
        } else if (word.text.ptr[1] == '-' || run->row.kind.len == 0 ||
                   row_has(run->row, "+long")) {
            read_long_option(&reader, word);
        } else {
            read_cluster(&reader, word);
        }
        ended |= run->options.count > 0 && run->options.items[run->options.count - 1].role == 'X';
    }
}

static void add_word(Buf *out, Str word)
{
    size_t start = out->len;
    buf_add(out, word.len ? word : STR("''"));
    for (size_t i = start; i < out->len; i++)
        if (is_space(out->ptr[i]))
            out->ptr[i] = '_';
}

static void add_words(Buf *out, FieldList words)
{
    for (size_t i = 0; i < words.count; i++) {
        buf_add_char(out, ' ');
        add_word(out, words.items[i].text);
    }
}

Str run_canonical(const Run *run)
{
    Buf out = buf_new(run->arena);
    add_word(&out, run->program);
    add_words(&out, run->subcommands);
    add_words(&out, run->operands);
    for (size_t i = 0; i < run->options.count; i++) {
        buf_add_char(&out, ' ');
        add_word(&out, run->options.items[i].name);
        if (run->options.items[i].has_value) {
            buf_add_char(&out, '=');
            add_word(&out, run->options.items[i].value.text);
        }
    }
    return buf_str(&out);
}

const RunOption *run_option(const Run *run, const char *names)
{
    for (size_t i = run->options.count; i > 0; i--)
        if (str_in(run->options.items[i - 1].name, names))
            return &run->options.items[i - 1];
    return NULL;
}

const RunOption *run_option_with_role(const Run *run, const char *roles)
{
    for (size_t i = run->options.count; i > 0; i--)
        if (str_has_char(str_from(roles), run->options.items[i - 1].role))
            return &run->options.items[i - 1];
    return NULL;
}
