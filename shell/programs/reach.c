/* Whether a command is sure to change no file but those that we record. Every doubt says no. */
#include "base/system/path.h"
#include "shell/programs/run.h"

/* Moves past the next `delimiter`. Whether one in brackets counts depends on the sed. */
static bool skip_delimited(Str *text, char delimiter)
{
    bool bracketed = false;
    for (size_t i = 0; i < text->len; i++) {
        char c = text->ptr[i];
        if (c == delimiter) {
            *text = str_skip(*text, i + 1);
            return !bracketed;
        }
        bracketed = c == '[' || (bracketed && c != ']');
        i += c == '\\';
    }
    return false;
}

/* Addresses, substitutions and the commands that only print or drop lines: no `w` and no `e`. */
static bool sed_only_prints(Str script)
{
    while (script.len > 0) {
        char c = script.ptr[0];
        script = str_skip(script, 1);
        if (c == 's' && script.len > 0) {
            char delimiter = script.ptr[0];
            script = str_skip(script, 1);
            for (int part = 0; part < 2; part++)
                if (!skip_delimited(&script, delimiter))
                    return false;
        } else if (c == '/' ? !skip_delimited(&script, '/')
                            : !is_digit(c) && !str_has_char(STR(" \n;,$~+!{}=pdqgInN"), c)) {
            return false;
        }
    }
    return true;
}

/* Only after `print` do ">" and "|" redirect. */
static bool awk_only_prints(Str script)
{
    Str printing = str_skip(script, str_find(script, STR("print")));
    return !str_contains(script, STR("system")) && !str_contains(script, STR("getline")) &&
           !str_has_char(script, '@') && !str_has_char(printing, '>') &&
           !str_has_char(printing, '|');
}

static bool code_only_prints(const Run *run)
{
    Str language = str_from(row_text(run->row->language));
    Str first = run->operands.count > 0 ? run->operands.items[0].text : STR("");
    if (!str_is(language, "sed"))
        return language.len == 0 || awk_only_prints(first);
    /* BSD's -i takes a word, and any -i may take the ending of a backup's name. */
    const RunOption *in_place = run_option(run, "--in-place");
    if (in_place && first.len == 0 && run->operands.count > 1)
        first = run->operands.items[1].text;
    for (size_t i = 0; i < run->options.count; i++)
        if (run->options.items[i].has_value && (str_is(run->options.items[i].name, "--in-place") ||
                                                !sed_only_prints(run->options.items[i].value.text)))
            return false;
    return run_option(run, "--expression") || sed_only_prints(first);
}

/* A long option may have been cut short. */
static bool is_among(Str option, const char *names)
{
    for (Str rest = str_from(names), name; str_next(&rest, ' ', &name);)
        if (str_eq(name, option) || (option.len > 2 && str_starts(name, option)))
            return true;
    return false;
}

static bool is_confined(const Run *run)
{
    const ProgramRow *row = run->row;
    for (size_t i = 0; row->unless && i < run->options.count; i++)
        if (is_among(run->options.items[i].name, row_text(row->unless)))
            return false;
    return row->changes != CHANGES_ANYTHING && code_only_prints(run) &&
           !(row_has(row, MARK_BARE_READS) && run->operands.count > 0) &&
           !(row->kind == PROGRAM_SHELL && !run_option(run, "-c"));
}

static bool is_usual_program(const Run *run)
{
    ShellField word = run->words.items[0];
    return word.literal && row_find(run->program) != &no_row &&
           (str_eq(word.text, run->program) || (str_in(path_parent(word.text), "/bin /usr/bin") &&
                                                str_eq(path_name(word.text), run->program)));
}

/* Whether no word could turn out to be an option, or code, that we did not see. */
static bool words_are_certain(const Run *run)
{
    for (size_t i = 1; i < run->words.count; i++) {
        ShellField word = run->words.items[i];
        bool plain_glob = word.glob && !word.unknown && !run->walk->effects->guessed &&
                          (is_alnum(word.text.ptr[0]) || str_has_char(STR("./"), word.text.ptr[0]));
        if (!word.literal && !plain_glob)
            return false;
    }
    for (size_t i = 0; run->row->changes == CHANGES_NAMED && i < run->options.count; i++)
        if (!run->options.items[i].listed)
            return false;
    return true;
}

void run_note_reach(const Run *run)
{
    Command *command = run_command(run);
    Effects *effects = run->walk->effects;
    bool wraps = command->traits & TRAIT_WRAPPER, named = run->row->changes == CHANGES_NAMED;
    command->confined = is_confined(run);
    effects->background |= command_is(command, ROLE_DETACHES);
    effects->open |= !command->confined || !is_usual_program(run) ||
                     ((wraps || named || run->row->unless) && !words_are_certain(run)) ||
                     (named && run_rehearses(run) && !str_is(run->program, "command"));
    effects->guessed |= wraps;
}
