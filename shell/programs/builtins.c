/* The shell's own commands, which change the scope. */
#include "shell/programs/run.h"

static void change_folder(Run *run)
{
    ShellWalk *walk = run->walk;
    ShellScope *scope = &walk->scope;
    ShellField folder = run->operands.count > 0 ? run->operands.items[0] : scope_home(walk);
    run_mark_path(run, folder);
    if (str_is(folder.text, "-"))
        folder = scope->previous_cwd;
    if (str_is(run->program, "popd")) {
        folder = scope->pushed ? scope->pushed->folder : field_unknown(STR("$OLDPWD"));
        scope->pushed = scope->pushed ? scope->pushed->next : NULL;
    } else if (str_is(run->program, "pushd")) {
        SavedFolder *saved = ARENA_NEW(run->arena, SavedFolder);
        *saved = (SavedFolder){scope->pushed, scope->cwd};
        scope->pushed = saved;
    }
    scope_change_folder(walk, folder);
}

/* The variable stands for every line at once. */
static void read_lines(Run *run)
{
    FieldList lines = run->input.names;
    bool array = !str_is(run->program, "read");
    if (lines.count == 0 && !run->input.text.unknown && (array || run->operands.count <= 1) &&
        walk_spend(run->walk, run->input.text.text.len))
        lines = field_split(run->arena, run->input.text, STR("\n"));
    for (size_t i = 0; i < run->operands.count; i++) {
        Str name = run->operands.items[i].text;
        ShellField unknown = field_unknown(arena_format(run->arena, "$%.*s", STR_ARG(name)));
        unknown.taint = run->input.text.taint;
        bool known = i == 0 && lines.count > 0;
        scope_set(run->walk, name, known ? lines : fields_of(run->arena, unknown))->array = array;
    }
}

static void export_names(Run *run)
{
    for (size_t i = 0; i < run->operands.count; i++) {
        ShellField operand = run->operands.items[i];
        const Variable *variable = scope_get(run->walk, operand.text);
        if (variable)
            scope_set(run->walk, operand.text, variable->values)->exported = true;
        else if (!operand.unknown && tree_assignment_length(operand.text) > 0)
            scope_export(run->walk, operand);
    }
}

static void define_aliases(Run *run)
{
    for (size_t i = 0; i < run->operands.count; i++) {
        Str value = run->operands.items[i].text, name;
        if (!str_next(&value, '=', &name) || value.len == 0)
            continue;
        Str body = arena_format(run->arena, "%.*s \"$@\"", STR_ARG(value));
        map_put(&run->walk->aliases, name)->value =
            tree_parse(run->arena, body, run->walk->depth).root;
    }
}

static void set_arguments(Run *run, FieldList arguments)
{
    FieldList before = run->walk->scope.arguments;
    ShellField name = before.count > 0 ? before.items[0] : field_unknown(STR("$0"));
    if (walk_spend(run->walk, arguments.count))
        run->walk->scope.arguments = fields_prepend(run->arena, name, arguments);
}

/* After a shift by an unknown count, no argument is known. */
static void shift_arguments(Run *run)
{
    FieldList *arguments = &run->walk->scope.arguments;
    int64_t count = 1;
    if (run->operands.count > 0 && !str_to_int(run->operands.items[0].text, &count))
        *arguments = (FieldList){0};
    if (arguments->count > 0)
        set_arguments(run, fields_skip(*arguments, 1 + (size_t)count));
}

/* With -n, a variable is another's name. */
static void make_references(Run *run)
{
    for (size_t i = 0; i < run->operands.count; i++) {
        Str word = run->operands.items[i].text, name = str_take(word, tree_name_length(word));
        Variable *variable = scope_get(run->walk, name);
        if (variable && variable->values.count == 1 && !variable->values.items[0].unknown)
            variable->refers_to = variable->values.items[0].text;
        else
            scope_put(run->walk, name, NULL);
    }
}

static void evaluate(Run *run, ShellField text, PipeFlow input)
{
    run_note_source(run, text);
    if (text.text.len > 0 && walk_descend(run->walk)) {
        run_mark(run, TRAIT_WRAPPER);
        run->output = walk_text(run->walk, text.text, input);
        run->walk->depth--;
    }
}

static void source_file(Run *run)
{
    FieldList arguments = run->walk->scope.arguments;
    if (run->operands.count > 1)
        set_arguments(run, fields_skip(run->operands, 1));
    evaluate(run, run_script_text(run, run->operands.items[0]), stream_unknown(0));
    run->walk->scope.arguments = arguments;
}

/* A trap is followed when its shell ends, by which time its variables are set. */
static void set_trap(Run *run)
{
    if (run->operands.count < 2 || str_is(run->operands.items[0].text, "-"))
        return;
    Trap *trap = ARENA_NEW(run->arena, Trap);
    *trap = (Trap){run->walk->scope.traps, run->operands.items[0].text};
    run->walk->scope.traps = trap;
    run_mark(run, TRAIT_WRAPPER);
}

void run_builtin(Run *run)
{
    Str name = run->program;
    run->output = (PipeFlow){0};
    if (str_in(name, "cd chdir pushd popd"))
        change_folder(run);
    else if (str_in(name, "read mapfile readarray"))
        read_lines(run);
    else if (str_is(name, "export"))
        export_names(run);
    else if (str_is(name, "alias"))
        define_aliases(run);
    else if (str_is(name, "set") && run->before_dashes == 0)
        set_arguments(run, run->operands);
    else if (str_is(name, "shift"))
        shift_arguments(run);
    else if (str_in(name, "declare typeset local") && run_option(run, "-n"))
        make_references(run);
    else if (str_is(name, "eval"))
        evaluate(run, field_join(run->arena, run->operands, STR(" ")), run->input);
    else if (str_in(name, "source .") && run->operands.count > 0)
        source_file(run);
    else if (str_is(name, "trap"))
        set_trap(run);
    for (size_t i = 0; str_is(name, "unset") && i < run->operands.count; i++)
        scope_unset(run->walk, run->operands.items[i].text);
}
