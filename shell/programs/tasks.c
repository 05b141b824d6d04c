/* Tasks in a package.json or a Makefile that this call or session wrote. */
#include "shell/programs/run.h"

enum { MOST_TARGETS = 32 };

static PipeFlow run_task(Run *run, Json scripts, const char *prefix, Str name)
{
    Json script = json_get_str(scripts, arena_format(run->arena, "%s%.*s", prefix, STR_ARG(name)));
    return run_in_shell(run, field_known(json_string(run->arena, script)), (FieldList){0},
                        run->input);
}

void run_package(Run *run)
{
    FieldList names = row_has(run->row, MARK_ITSELF) ? run->subcommands : run->operands;
    if (names.count == 0)
        return;
    Json package;
    Str text = run_read_script(run, field_known(STR("package.json"))).text;
    if (text.len == 0 || !walk_spend(run->walk, text.len) || !json_parse(text, &package, NULL))
        return;
    Json scripts = json_get(package, "scripts");
    Str name = names.items[0].text;
    run_task(run, scripts, "pre", name);
    run->output = run_task(run, scripts, "", name);
    run_task(run, scripts, "post", name);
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

static bool is_among(Str target, Str names)
{
    for (Str name; str_next(&names, ' ', &name);)
        if (str_eq(name, target))
            return true;
    return false;
}

/* Each line of a recipe runs in a shell of its own. With no target, make takes the first. The
 * target's prerequisites are added to `targets`. */
static void follow_target(Run *run, Str makefile, Str target, Map *targets)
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
            Str names = str_take(line, colon), needs = str_skip(line, colon + 1);
            target = target.len ? target : str_take(names, str_find_char(names, ' '));
            inside = is_among(target, names);
            needs = str_take(needs, str_find_char(needs, '#'));
            for (Str need; inside && str_next(&needs, ' ', &need);)
                if (str_trim(need).len > 0 && targets->entries.count < MOST_TARGETS)
                    map_put(targets, str_trim(need));
        }
    }
}

void run_make(Run *run)
{
    const RunOption *file = run_option(run, "--file");
    if (run_rehearses(run))
        return;
    Str makefile = run_read_script(run, file ? file->value : field_known(STR("Makefile"))).text;
    if (makefile.len == 0)
        return;
    size_t first = run->walk->effects->paths.count;
    Map targets = map_new(run->arena);
    for (size_t i = 0; i < run->operands.count; i++)
        if (!str_has_char(run->operands.items[i].text, '='))
            map_put(&targets, run->operands.items[i].text);
    if (targets.entries.count == 0)
        follow_target(run, makefile, STR(""), &targets);
    for (size_t i = 0; i < targets.entries.count && walk_spend(run->walk, makefile.len / 8); i++)
        follow_target(run, makefile, targets.entries.items[i].key, &targets);
    walk_forget_unknown_paths(run->walk, first);
}
