/* Programs whose output can be worked out: echo, printf, mktemp, dirname and their like. */
#include "base/system/path.h"
#include "shell/programs/run.h"

static ShellField unescaped(Run *run, ShellField text)
{
    if (!text.unknown)
        text.text = tree_unescape(run->arena, text.text);
    return text;
}

/* Whether echo reads escapes depends on the shell; if it does, more commands can hide in them. */
static void echo(Run *run)
{
    FieldList words = run->operands;
    while (words.count > 0 && str_in(words.items[0].text, "-n -e -E -ne -en"))
        words = fields_skip(words, 1);
    ShellField text = field_join(run->arena, words, STR(" "));
    run_print(run, str_contains(text.text, STR("\\n")) || words.count < run->operands.count
                       ? unescaped(run, text)
                       : text);
}

static void format_once(Run *run, ShellField format, FieldList *arguments, ShellField *result,
                        Buf *text)
{
    for (size_t percent; (percent = str_find_char(format.text, '%')) != STR_NOT_FOUND;) {
        field_append(result, text, field_take(format, percent));
        size_t end = percent + 1;
        while (end < format.text.len && !is_letter(format.text.ptr[end]) &&
               format.text.ptr[end] != '%')
            end++;
        if (end < format.text.len && format.text.ptr[end] == '%') {
            field_append(result, text, field_known(STR("%")));
        } else if (arguments->count > 0) {
            bool escapes = end < format.text.len && format.text.ptr[end] == 'b';
            field_append(result, text,
                         escapes ? unescaped(run, arguments->items[0]) : arguments->items[0]);
            *arguments = fields_skip(*arguments, 1);
        }
        format = field_skip(format, end + 1);
    }
    field_append(result, text, format);
}

static void print_formatted(Run *run)
{
    if (run->operands.count == 0)
        return;
    ShellField format = unescaped(run, run->operands.items[0]), result = field_known(STR(""));
    FieldList arguments = fields_skip(run->operands, 1);
    Buf text = buf_new(run->arena);
    size_t before;
    do {
        before = arguments.count;
        format_once(run, format, &arguments, &result, &text);
    } while (arguments.count > 0 && arguments.count < before &&
             walk_spend(run->walk, format.text.len));
    const RunOption *variable = run_option(run, "-v");
    if (variable)
        scope_set(run->walk, variable->value.text, fields_of(run->arena, result));
    run->output = (PipeFlow){.text = result};
}

static void make_temporary(Run *run)
{
    Str temp = run->walk->world->temp;
    const RunOption *folder = run_option(run, "-p --tmpdir");
    ShellField path =
        run->operands.count > 0 ? run->operands.items[0] : field_known(STR("tmp.XXXXXX"));
    if (folder && folder->has_value)
        path = field_under(run->arena, folder->value, path);
    else if (folder || run->operands.count == 0 || run_option(run, "-t"))
        path = field_under(run->arena, field_known(temp.len ? temp : STR("/tmp")), path);
    path = field_concat(run->arena, path,
                        field_known(arena_format(run->arena, "%d", run->walk->serial++)));
    walk_file(run->walk, path)->created = true;
    run_print(run, path);
}

static void decode_base64(Run *run)
{
    Str alphabet = STR("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
    ShellField source = run->operands.count > 0
                            ? walk_read_file(run->walk, run->operands.items[0]).text
                            : run->input.text;
    run->output = stream_unknown(source.taint | TRAIT_OPAQUE);
    if (source.unknown || !walk_spend(run->walk, source.text.len))
        return;
    Buf text = buf_new(run->arena);
    uint32_t bits = 0, count = 0;
    for (size_t i = 0; i < source.text.len; i++) {
        size_t value = str_find_char(alphabet, source.text.ptr[i]);
        if (value == STR_NOT_FOUND)
            continue;
        bits = bits << 6 | (uint32_t)value;
        count += 6;
        if (count >= 8) {
            count -= 8;
            buf_add_char(&text, (char)(bits >> count));
        }
    }
    run->output = (PipeFlow){.text = field_known(buf_str(&text))};
}

void run_print_found(Run *run, ShellField program)
{
    run_print(run, field_under(run->arena, field_unknown(STR("${PATH}/bin")), program));
}

static void print_path(Run *run, ShellField path)
{
    if (str_in(run->program, "realpath readlink")) {
        run_mark_path(run, path);
        run_print(run, walk_absolute(run->walk, path));
    } else if (str_in(run->program, "which type")) {
        run_print_found(run, path);
    } else if (!path.unknown) {
        path.text = str_is(run->program, "dirname") ? path_parent(path.text) : path_name(path.text);
        run_print(run, path);
    }
}

void run_text(Run *run)
{
    Str name = run->program;
    if (str_is(name, "base64") && run->operands.count > 0)
        run_touch_as(run, run->operands.items[0], ARG_READ, 0);
    if (str_is(name, "mktemp"))
        make_temporary(run);
    else if (!run->walk->scope.captured && !run_option(run, "-v"))
        return;
    else if (str_in(name, "echo print"))
        echo(run);
    else if (str_is(name, "printf"))
        print_formatted(run);
    else if (str_is(name, "pwd"))
        run_print(run, run->walk->scope.cwd);
    else if (str_is(name, "whoami"))
        run_print(run, field_known(path_name(run->walk->world->user_home)));
    else if (str_is(name, "base64") && run_option(run, "--decode"))
        decode_base64(run);
    else if (!str_is(name, "base64") && run->operands.count > 0)
        print_path(run, run->operands.items[0]);
}
