#include "shell/programs/run.h"

Command *run_command(const Run *run)
{
    return &run->walk->effects->commands.items[run->command];
}

void run_mark(const Run *run, Traits traits)
{
    run_command(run)->traits |= traits;
}

bool run_rehearses(const Run *run)
{
    return run_command(run)->traits & TRAIT_DRY_RUN;
}

void run_mark_path(const Run *run, ShellField path)
{
    Command *command = run_command(run);
    size_t at = (size_t)path.word - 1;
    if (at < command->words.count && str_eq(command->words.items[at].text, path.text))
        command->words.items[at].is_path = true;
}

void run_touch(const Run *run, ShellField path, Access access, Traits traits)
{
    run_mark_path(run, path);
    Traits own = run_command(run)->traits & ~run->walk->scope.traits;
    if (!(own & TRAIT_DRY_RUN) && !str_is(path.text, "-"))
        walk_touch(run->walk, run->command, path, access, traits | own);
}

void run_touch_as(const Run *run, ShellField path, WordKind kind, Traits traits)
{
    switch (kind) {
    case ARG_READ: run_touch(run, path, ACCESS_READ, traits); break;
    case ARG_LISTED: run_touch(run, path, ACCESS_READ, traits | TRAIT_LISTED); break;
    case ARG_LOADED: run_touch(run, path, ACCESS_READ, traits | TRAIT_SOURCED); break;
    case ARG_UPLOADED: run_touch(run, path, ACCESS_READ, traits | TRAIT_SENT); break;
    case ARG_WRITTEN: run_touch(run, path, ACCESS_WRITE, traits); break;
    case ARG_APPENDED: run_touch(run, path, ACCESS_WRITE, traits | TRAIT_APPEND); break;
    case ARG_EMPTIED: run_touch(run, path, ACCESS_WRITE, traits | TRAIT_EMPTIED); break;
    case ARG_MODE: run_touch(run, path, ACCESS_WRITE, traits | TRAIT_METADATA); break;
    case ARG_DELETED: run_touch(run, path, ACCESS_DELETE, traits); break;
    case ARG_MOVED: run_touch(run, path, ACCESS_DELETE, traits | TRAIT_MOVED); break;
    default: break;
    }
}

void run_print(Run *run, ShellField text)
{
    text.word = 0;
    run->output = (PipeFlow){.text = field_concat(run->arena, text, field_known(STR("\n")))};
}

void run_list(Run *run, ShellField pattern)
{
    pattern.word = 0;
    pattern.literal = false;
    fields_add(run->arena, &run->output.names, pattern);
}

PipeFlow run_nested(const Run *run, FieldList words, PipeFlow input)
{
    PipeFlow output = stream_unknown(0);
    if (words.count > 0 && walk_descend(run->walk)) {
        run_mark(run, TRAIT_WRAPPER);
        output = walk_command(run->walk, words, input);
        run->walk->depth--;
    }
    return output;
}

/* Text that only holds a downloaded value, as `echo $(curl ...)` does, is not itself downloaded. */
void run_note_source(const Run *run, ShellField text)
{
    if (text.unknown && str_trim(str_take(text.text, text.sure)).len == 0)
        run_mark(run, text.taint & (TRAIT_DOWNLOADED | TRAIT_OPAQUE));
}

static Str known_cwd(const ShellWalk *walk)
{
    return walk->scope.cwd.unknown ? STR("") : walk->scope.cwd.text;
}

static void record(Run *run)
{
    ShellWalk *walk = run->walk;
    Command command = {.program = run->program,
                       .cwd = known_cwd(walk),
                       .environment = walk->scope.environment,
                       .unset = walk->scope.unset,
                       .traits = walk->scope.traits | (walk->scope.captured ? TRAIT_CAPTURED : 0)};
    command.words.items = arena_array(run->arena, run->words.count, sizeof(Word));
    command.words.count = command.words.capacity = run->words.count;
    Buf text = buf_new(run->arena);
    for (size_t i = 0; i < run->words.count; i++) {
        ShellField *word = &run->words.items[i];
        word->word = (int)i + 1;
        command.words.items[i] =
            (Word){.text = word->text, .known = !word->unknown, .literal = word->literal};
        if (i > 0)
            buf_add_char(&text, ' ');
        buf_add(&text, i == 0 ? run->program : word->text);
    }
    command.text = buf_str(&text);
    walk_spend(walk,
               walk->effects->commands.count < SHELL_MAX_COMMANDS ? text.len / 2 + 40 : SIZE_MAX);
    run->command = (int)walk->effects->commands.count;
    *LIST_PUSH(run->arena, &walk->effects->commands) = command;
}

/* A file tool on BSD takes a late --help for a name, and has no --dry-run unless its row says. */
static bool only_rehearses(const Run *run)
{
    const RunOption *option = run_option(run, "--dry-run --dryrun --what-if --help -help");
    if (option && (run->row->kind == PROGRAM_FILES || run->row->kind == PROGRAM_COPY) &&
        run->operands.count > 0)
        return option->listed;
    if (option)
        return !option->has_value || !str_in(option->value.text, "false none no 0");
    FieldList first = run->subcommands.count > 0 ? run->subcommands : run->operands;
    return first.count > 0 && str_is(first.items[0].text, "help") && row_has(run->row, MARK_HELP);
}

/* The program does its own work all the same, so it is no wrapper. A lone word is given nothing
 * of ours to harm. */
static void follow_helper(const Run *run, ShellField text)
{
    Traits traits = run_command(run)->traits;
    if (str_has_char(text.text, ' '))
        run_in_shell(run, text, (FieldList){0}, stream_unknown(0));
    run_command(run)->traits &= traits | ~TRAIT_WRAPPER;
}

static void apply_options(Run *run)
{
    for (size_t i = 0; i < run->options.count; i++) {
        const RunOption *option = &run->options.items[i];
        if (option->takes == ARG_FOLDER && option->has_value) {
            run_mark_path(run, option->value);
            scope_change_folder(run->walk, option->value);
            run_command(run)->cwd = known_cwd(run->walk);
        } else if (option->takes == ARG_HELPER) {
            follow_helper(run, option->value);
        }
    }
    for (size_t i = 0; i < run->options.count; i++)
        run_touch_as(run, run->options.items[i].value, run->options.items[i].takes, 0);
}

static void dispatch(Run *run)
{
    switch ((ProgramKind)run->row->kind) {
    case PROGRAM_PLAIN: run_find_statements(run); break;
    case PROGRAM_UNKNOWN: run_unknown(run); break;
    case PROGRAM_ARCHIVE: run_archive(run); break;
    case PROGRAM_BUILTIN: run_builtin(run); break;
    case PROGRAM_CONTAINER: run_container(run); break;
    case PROGRAM_COPY: run_copy(run); break;
    case PROGRAM_DATABASE: run_database(run); break;
    case PROGRAM_EACH: run_each(run); break;
    case PROGRAM_FETCH: run_fetch(run); break;
    case PROGRAM_FILES: run_files(run); break;
    case PROGRAM_FIND: run_find(run); break;
    case PROGRAM_GIT: run_git(run); break;
    case PROGRAM_INTERPRETER: run_interpreter(run); break;
    case PROGRAM_MAKE: run_make(run); break;
    case PROGRAM_PACKAGE: run_package(run); break;
    case PROGRAM_SHELL: run_shell(run); break;
    case PROGRAM_TEXT: run_text(run); break;
    case PROGRAM_WRAPPER: run_wrapper(run); break;
    }
}

/* Whether the first thing that `node` does is to call `name` in a process of its own. A function
 * that starts so has had no chance to return. */
static bool forks_first(const Node *node, Str name, bool forked)
{
    if (!node)
        return false;
    forked |= node->background || node->kind == NODE_PIPELINE;
    if (node->kind == NODE_SIMPLE)
        return forked && node->words && str_eq(node->words->source, name);
    if (node->kind == NODE_LIST || node->kind == NODE_SUBSHELL)
        return forks_first(node->children, name, forked);
    for (const Node *stage = node->children; node->kind == NODE_PIPELINE && stage;
         stage = stage->next)
        if (forks_first(stage, name, forked))
            return true;
    return false;
}

/* A function or alias is hidden while it runs, so `rm() { rm -i "$@"; }` reaches the program. */
static bool call_definition(Run *run)
{
    ShellWalk *walk = run->walk;
    Str name = run->words.items[0].text;
    Map *table = map_find(&walk->aliases, name) ? &walk->aliases : &walk->functions;
    MapEntry *entry = map_find(table, name);
    if (!entry || !entry->value || !walk_descend(walk))
        return false;
    Node *body = entry->value;
    FieldList arguments = walk->scope.arguments;
    entry->value = NULL;
    walk->effects->open = true; /* it may be defined in a branch that does not run */
    walk->scope.arguments = run->words;
    run_mark(run, TRAIT_WRAPPER);
    if (table == &walk->functions && forks_first(body, name, false))
        run_mark(run, TRAIT_FORKING);
    size_t locals = walk->locals.count;
    run->output = walk_node(walk, body, run->input);
    /* A trap may still need a local that hides nothing. */
    while (walk->locals.count > locals) {
        Rebinding local = walk->locals.items[--walk->locals.count];
        if (local.before)
            scope_put(walk, local.name, local.before);
    }
    walk->scope.arguments = arguments;
    map_put(table, name)->value = body;
    walk->depth--;
    return true;
}

PipeFlow walk_command(ShellWalk *walk, FieldList words, PipeFlow input)
{
    Run run = {.walk = walk,
               .arena = walk->arena,
               .words = words,
               .input = input,
               .output = stream_unknown(input.text.taint),
               .program = program_name(walk->arena, words.items[0])};
    record(&run);
    run.row = row_of_program(run.program);
    run_command(&run)->roles = run.row->roles;
    run_read_words(&run);
    run_command(&run)->row = run.row;
    run_command(&run)->canonical = run_canonical(&run);
    if (call_definition(&run))
        return run.output;
    if (only_rehearses(&run))
        run_mark(&run, TRAIT_DRY_RUN);
    if (str_has_char(words.items[0].text, '/') || str_ends(run.program, STR(".py")))
        run_script_file(&run);
    ShellField cwd = walk->scope.cwd, previous = walk->scope.previous_cwd;
    size_t first_path = walk->effects->paths.count;
    apply_options(&run);
    dispatch(&run);
    run_follow_secrets(&run, first_path);
    run_note_reach(&run);
    if (run_option_taking(&run, ARG_FOLDER)) {
        walk->scope.cwd = cwd;
        walk->scope.previous_cwd = previous;
    }
    return run.output;
}
