/* Options and operands, by the row. */
#include "shell/programs/run.h"

enum { MOST_SUBCOMMANDS = 3 };

typedef struct {
    Run *run;
    size_t next; /* word */
    Str path;    /* the program and the subcommands so far */
    const ProgramRow *inherited[MOST_SUBCOMMANDS];
    size_t inherited_count;
} Reader;

static RunOption describe(const Reader *reader, Str name)
{
    const ProgramRow *row = reader->run->row;
    const ProgramOption *found = row_option(row, name, false);
    for (size_t i = reader->inherited_count; !found && i > 0; i--)
        found = row_option(reader->inherited[i - 1], name, false);
    if (!found && name.len > 2 && row_has(row, MARK_ABBREVIATES))
        found = row_option(row, name, true);
    if (!found)
        return (RunOption){.name = name};
    return (RunOption){
        .name = str_from(row_text(found->name)), .takes = found->takes, .listed = true};
}

static bool may_have_value(const RunOption *option)
{
    return option->takes != ARG_FLAG && option->takes != ARG_OPERAND;
}

static void add_option(Reader *reader, RunOption option)
{
    Run *run = reader->run;
    /* In `node -p -e CODE`, the code is the second option's. */
    if (option.takes == ARG_CODE && !option.has_value && reader->next < run->words.count &&
        describe(reader, run->words.items[reader->next].text).takes == ARG_CODE)
        option.takes = ARG_FLAG;
    if (may_have_value(&option) && option.takes != ARG_ATTACHED && !option.has_value &&
        reader->next < run->words.count) {
        option.value = run->words.items[reader->next++];
        option.has_value = true;
        reader->next += option.takes == ARG_TWO_VALUES;
    }
    walk_spend(run->walk, 2);
    *LIST_PUSH(run->arena, &run->options) = option;
}

static void read_long_option(Reader *reader, ShellField word)
{
    Run *run = reader->run;
    Str name = str_take(word.text, str_find_char(word.text, '='));
    size_t length = name.len;
    if (length > 2 && name.ptr[1] != '-' && row_has(run->row, MARK_SINGLE_DASH))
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
        option.has_value = may_have_value(&option) && i + 1 < word.text.len;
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
        !row_has(run->row, MARK_SUBCOMMANDS))
        return false;
    Str program = field_concat(run->arena, field_known(reader->path), field_known(STR(" "))).text;
    Str path = field_concat(run->arena, field_known(program), word).text;
    const ProgramRow *row = row_find(path);
    bool apart = row_has(run->row, MARK_OPTIONS_APART);
    if (row == &no_row && apart)
        row = row_find(field_concat(run->arena, field_known(program), field_known(STR("*"))).text);
    if (row == &no_row)
        return false;
    if (!apart)
        reader->inherited[reader->inherited_count++] = run->row;
    run->row = row;
    run_command(run)->roles |= row->roles;
    reader->path = path;
    fields_add(run->arena, &run->subcommands, word);
    return true;
}

/* A wrapper's options end where the command that it runs begins. */
static bool options_end(const Run *run)
{
    return row_has(run->row, MARK_OPTIONS_FIRST) && run->operands.count > run->row->own;
}

static bool is_option(const Run *run, Str word)
{
    return word.len > 1 &&
           (word.ptr[0] == '-' || (word.ptr[0] == '+' && row_has(run->row, MARK_PLUS_OPTIONS)));
}

void run_read_words(Run *run)
{
    Str alias = str_from(row_text(run->row->as));
    Reader reader = {.run = run, .next = 1, .path = alias.len ? alias : run->program};
    bool ended = row_has(run->row, MARK_NO_OPTIONS);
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
        } else if (word.text.ptr[1] == '-' || run->row->kind == PROGRAM_UNKNOWN ||
                   (word.text.len > 2 && row_option(run->row, word.text, false)) ||
                   row_has(run->row, MARK_SINGLE_DASH)) {
            read_long_option(&reader, word);
        } else {
            read_cluster(&reader, word);
        }
        ended |= run->options.count > 0 &&
                 run->options.items[run->options.count - 1].takes == ARG_LAST_CODE;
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

const RunOption *run_option_taking(const Run *run, WordKind kind)
{
    for (size_t i = run->options.count; i > 0; i--)
        if (run->options.items[i - 1].takes == kind)
            return &run->options.items[i - 1];
    return NULL;
}
