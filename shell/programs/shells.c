/* Shells and interpreters: finding the program text that they are given. */
#include "base/system/path.h"
#include "shell/programs/run.h"

PipeFlow run_in_shell(const Run *run, ShellField text, FieldList arguments, PipeFlow input)
{
    ShellWalk *walk = run->walk;
    run_note_source(run, text);
    if (text.text.len == 0 || !walk_descend(walk))
        return stream_unknown(0);
    run_mark(run, TRAIT_WRAPPER);
    ShellScope saved = scope_save(walk);
    scope_start_shell(walk);
    walk->scope.arguments = arguments;
    PipeFlow output = walk_text(walk, text.text, input);
    scope_restore(walk, saved);
    walk->depth--;
    return output;
}

/* A lone word is a program that is given nothing of ours to harm. */
void run_follow_setting(const Run *run, ShellField setting, const char *prefixes)
{
    if (!str_has_char(setting.text, ' '))
        return;
    for (Str rest = str_from(prefixes), prefix; str_next(&rest, ' ', &prefix);) {
        /* ssh takes a space in place of the "=". */
        bool is_spaced = str_ends(prefix, STR("Command=")) &&
                         str_starts(str_skip(setting.text, prefix.len - 1), STR(" "));
        Str name = str_take(prefix, prefix.len - is_spaced);
        if (str_eq_nocase(str_take(setting.text, name.len), name))
            run_in_shell(run, field_skip(setting, prefix.len), (FieldList){0}, stream_unknown(0));
    }
}

void run_follow_options(const Run *run, const char *names, const char *prefixes)
{
    for (size_t i = 0; i < run->options.count; i++)
        if (str_in(run->options.items[i].name, names))
            run_follow_setting(run, run->options.items[i].value, prefixes);
}

static bool is_input(ShellField path)
{
    return str_in(path.text, "- /dev/stdin /dev/fd/0 /proc/self/fd/0");
}

/* A script that runs itself, or that many commands run, is followed only a few times. */
ShellField run_read_script(const Run *run, ShellField path)
{
    enum { MOST_READINGS = 8 };
    ShellField text = walk_stream_to_run(run->walk, walk_read_file(run->walk, path));
    if (text.text.len > 0 && walk_file(run->walk, path)->readings++ >= MOST_READINGS)
        text.text.len = 0;
    return text;
}

ShellField run_script_text(const Run *run, ShellField path)
{
    if (is_input(path))
        return walk_stream_to_run(run->walk, run->input);
    if (str_starts(path.text, STR("https://")) || str_starts(path.text, STR("http://")))
        return stream_unknown(TRAIT_DOWNLOADED).text;
    run_touch_as(run, path, ARG_LOADED, 0);
    return run_read_script(run, path);
}

/* The interpreter that a first line such as "#!/usr/bin/env python3" names. */
static Str language_of(Str script)
{
    Str line = str_take(script, str_find_char(script, '\n'));
    if (!str_eat(&line, STR("#!")))
        return STR("");
    for (Str word; str_next(&line, ' ', &word);) {
        Str name = path_name(str_trim(word));
        while (name.len > 0 && !is_letter(name.ptr[name.len - 1]))
            name.len--;
        const ProgramRow *row = row_find(name);
        if (row->kind == PROGRAM_INTERPRETER)
            return str_from(row_text(row->language));
    }
    return STR("");
}

void run_script_file(Run *run)
{
    run_mark_path(run, run->words.items[0]);
    ShellField text = run_read_script(run, run->words.items[0]);
    Str language = language_of(text.text);
    /* `uv run` and its like need no such first line. */
    if (language.len == 0 && str_ends(run->program, STR(".py")))
        language = STR("python");
    if (language.len > 0)
        run_code(run, language, text, run->words);
    else
        run_in_shell(run, text, run->words, run->input);
}

void run_shell(Run *run)
{
    FieldList operands = run->operands;
    const RunOption *text = run_option_taking(run, ARG_SHELL);
    if (run_rehearses(run))
        return;
    if (run_option(run, "--EncodedCommand"))
        run_mark(run, TRAIT_OPAQUE);
    if (text && !is_input(text->value)) {
        run->output = run_in_shell(run, text->value, (FieldList){0}, run->input);
    } else if (run_option(run, "-c") && operands.count > 0) {
        run->output = run_in_shell(run, operands.items[0], fields_skip(operands, 1), run->input);
    } else if (operands.count == 0 || run_option(run, "-s")) {
        FieldList arguments = fields_prepend(run->arena, run->words.items[0], operands);
        run->output = run_in_shell(run, walk_stream_to_run(run->walk, run->input), arguments,
                                   stream_unknown(0));
    } else {
        PipeFlow input = is_input(operands.items[0]) ? stream_unknown(0) : run->input;
        run->output = run_in_shell(run, run_script_text(run, operands.items[0]), operands, input);
    }
}

static ShellField inline_code(const Run *run)
{
    FieldList pieces = {0};
    for (size_t i = 0; i < run->options.count; i++)
        if (run->options.items[i].takes == ARG_CODE || run->options.items[i].takes == ARG_LAST_CODE)
            fields_add(run->arena, &pieces, run->options.items[i].value);
    return field_join(run->arena, pieces, STR("\n"));
}

/* perl -pi, ruby -n and awk read or rewrite the files that follow their program. */
static void touch_data_files(Run *run, FieldList files)
{
    bool in_place = run_option(run, "--in-place") != NULL;
    if (!in_place && !run_option(run, "--loop") && !row_has(run->row, MARK_CODE_FIRST))
        return;
    for (size_t i = 0; i < files.count; i++)
        if (tree_assignment_length(files.items[i].text) == 0)
            run_touch_as(run, files.items[i], in_place ? ARG_WRITTEN : ARG_READ, 0);
}

/* `python -m tools.wipe` runs tools/wipe.py, if there is one. */
static void follow_module(Run *run, Str language, ShellField module)
{
    Buf path = buf_new(run->arena);
    for (size_t i = 0; i < module.text.len; i++)
        buf_add_char(&path, module.text.ptr[i] == '.' ? '/' : module.text.ptr[i]);
    buf_add(&path, STR(".py"));
    FieldList words = fields_prepend(run->arena, module, run->operands);
    ShellField text = run_read_script(run, field_known(buf_str(&path)));
    if (text.text.len > 0)
        run_code(run, language, text, words);
    run_nested(run, words, run->input);
}

void run_interpreter(Run *run)
{
    Str language = str_from(row_text(run->row->language));
    const RunOption *module = run_option(run, "--module");
    FieldList operands = run->operands;
    if (module) {
        follow_module(run, language, module->value);
    } else if (run_option_taking(run, ARG_CODE) || run_option_taking(run, ARG_LAST_CODE)) {
        touch_data_files(run, operands);
        run_code(run, language, inline_code(run),
                 fields_prepend(run->arena, run->words.items[0], operands));
    } else if (row_has(run->row, MARK_CODE_FIRST)) {
        bool has_code = operands.count > 0 && !run_option(run, "--file");
        touch_data_files(run, fields_skip(operands, has_code));
        if (has_code)
            run_code(run, language, operands.items[0], (FieldList){0});
    } else if (operands.count == 0 || (run->before_dashes == 0 && str_is(language, "php"))) {
        run_code(run, language, walk_stream_to_run(run->walk, run->input), (FieldList){0});
    } else if (row_has(row_find(path_name(operands.items[0].text)), MARK_LAUNCHED)) {
        run_nested(run, operands, run->input);
    } else if (row_has(run->row, MARK_TASKS) && !str_has_char(operands.items[0].text, '.') &&
               !is_input(operands.items[0])) {
        run_package(run);
    } else if (!run_rehearses(run)) {
        run_code(run, language, run_script_text(run, operands.items[0]), operands);
    }
}
