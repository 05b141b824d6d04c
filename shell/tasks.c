/* Tasks in a package.json or a Makefile that this call or session wrote. */
#include "shell/run.h"

void run_package(Run *run)
{
    if (run->operands.count == 0)
        return;
    Json package;
    Str text = run_read_script(run, field_known(STR("package.json"))).text;
    if (text.len == 0 || !walk_spend(run->walk, text.len) || !json_parse(text, &package, NULL))
        return;
    Json script = json_get_str(json_get(package, "scripts"), run->operands.items[0].text);
    run->output =
        run_in_shell(run, field_known(json_string(run->arena, script)), (FieldList){0}, run->input);
}

/* Make's variables become one that is not known, apart from $(HOME). */
static void add_recipe_line(Buf *script, Str line)
{
    while (line.len > 0 && str_has_char(STR("\t @-+"), line.ptr[0]))
        line = str_skip(line, 1);
    for (Str plain; str_next(&line, '$', &plain);) {
        buf_add(script, plain);
        if (line.len == 0)
            break;
        size_t length = 1;
        for (size_t depth = str_has_char(STR("({"), line.ptr[0]); depth > 0 && length < line.len;
             length++)
            depth += (size_t)str_has_char(STR("({"), line.ptr[length]) -
                     (size_t)str_has_char(STR(")}"), line.ptr[length]);
        Str name = str_take(line, length);
        buf_add(script, str_is(name, "$")               ? name
                        : str_in(name, "(HOME) {HOME}") ? STR("${HOME}")
                                                        : STR("${MAKE_VALUE}"));
        line = str_skip(line, length);
    }
}

/* Each line of a recipe runs in a shell of its own. With no target, make takes the first. */
static void follow_target(Run *run, Str makefile, Str target)
{
    bool inside = false;
    Buf script = buf_new(run->arena);
    for (Str line; str_next(&makefile, '\n', &line);) {
        size_t colon = str_find_char(line, ':');
        if (inside && (str_starts(line, STR("\t")) || script.len > 0)) {
            add_recipe_line(&script, line);
            if (str_ends(line, STR("\\"))) {
                buf_add_char(&script, '\n');
                continue;
            }
            run_in_shell(run, field_known(buf_str(&script)), (FieldList){0}, run->input);
            script = buf_new(run->arena);
        } else if (colon != STR_NOT_FOUND && is_alnum(line.ptr[0]) && !str_has_char(line, '=')) {
            target = target.len ? target : str_take(line, colon);
            inside = str_eq(str_trim(str_take(line, colon)), target);
        }
    }
}

void run_make(Run *run)
{
    const RunOption *file = run_option(run, "--file");
    if (run_rehearses(run))
        return;
    Str makefile = run_read_script(run, file ? file->value : field_known(STR("Makefile"))).text;
    size_t first = run->walk->effects->paths.count;
    if (run->operands.count == 0)
        follow_target(run, makefile, STR(""));
    for (size_t i = 0; i < run->operands.count && walk_spend(run->walk, makefile.len / 8); i++)
        follow_target(run, makefile, run->operands.items[i].text);
    walk_forget_unknown_paths(run->walk, first);
}
