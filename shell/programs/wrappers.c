/* Programs that run other commands: here, in a container or on another machine. */
#include "base/system/path.h"
#include "shell/programs/run.h"

/* What is left of the operands once the wrapper has had its own. */
static FieldList wrapped_words(const Run *run)
{
    if (row_has(run->row, MARK_AFTER_DASHES) && run->before_dashes != STR_NOT_FOUND)
        return fields_skip(run->operands, run->before_dashes);
    if (row_has(run->row, MARK_AFTER_DASHES) && !row_has(run->row, MARK_OPTIONS_FIRST))
        return (FieldList){0};
    if (row_has(run->row, MARK_ITSELF))
        return fields_prepend(run->arena, run->subcommands.items[0], run->operands);
    if (row_has(run->row, MARK_AFTER_OPTION)) {
        const RunOption *first = run_option_taking(run, ARG_LAST_CODE);
        return first ? fields_skip(run->words, (size_t)first->value.word - 1) : (FieldList){0};
    }
    return fields_skip(run->operands, run->row->own);
}

static FieldList take_environment(Run *run, FieldList words)
{
    for (size_t i = 0; i < run->options.count; i++) {
        const RunOption *option = &run->options.items[i];
        if (str_is(option->name, "--unset"))
            scope_unset(run->walk, option->value.text);
        else if (str_is(option->name, "--ignore-environment"))
            scope_unset(run->walk, STR("*"));
        else if (str_is(option->name, "--env") && str_has_char(option->value.text, '='))
            scope_export(run->walk, option->value);
    }
    for (; words.count > 0 && row_has(run->row, MARK_ASSIGNS); words = fields_skip(words, 1)) {
        if (str_is(words.items[0].text, "-"))
            scope_unset(run->walk, STR("*"));
        else if (tree_assignment_length(words.items[0].text) > 0)
            scope_export(run->walk, words.items[0]);
        else
            break;
    }
    return words;
}

static void follow_wrapped(Run *run, FieldList words)
{
    words = take_environment(run, words);
    const RunOption *text = run_option_taking(run, ARG_SHELL);
    if (text && str_is(text->name, "--split-string"))
        words = fields_prepend(run->arena, text->value, words);
    else if (text)
        words = fields_of(run->arena, text->value);
    if (row_has(run->row, MARK_TYPES_KEYS) && words.count > 1 &&
        str_in(words.items[words.count - 1].text, "Enter C-m"))
        words.count--;
    else if (row_has(run->row, MARK_TYPES_KEYS))
        return;
    bool one_text = words.count == 1 && row_has(run->row, MARK_ONE_TEXT);
    if (words.count > 0 && (text || one_text || row_has(run->row, MARK_JOINS)))
        run->output =
            run_in_shell(run, field_join(run->arena, words, STR(" ")), (FieldList){0}, run->input);
    else if (words.count > 0)
        run->output = run_nested(run, words, run->input);
    else if (row_has(run->row, MARK_LOGIN) || run_option(run, "--login"))
        run->output = run_in_shell(run, walk_stream_to_run(run->walk, run->input), (FieldList){0},
                                   stream_unknown(0));
}

static void enter_machine(ShellWalk *walk, Traits where, Str folder)
{
    scope_start_shell(walk);
    walk->scope.machine = walk->scope.shell;
    walk->scope.traits |= where;
    walk->scope.cwd = field_known(folder.len ? folder : STR("/"));
    walk->scope.environment = walk->scope.unset = (StrList){0};
}

/* `yarn rimraf` runs a program of the project, but `yarn rm` is yarn's own. */
static bool names_own_command(const Run *run, FieldList words)
{
    return row_has(run->row, MARK_RUNS_BINARIES) &&
           (words.count == 0 || !row_has(row_find(words.items[0].text), MARK_LAUNCHED));
}

void run_wrapper(Run *run)
{
    ShellWalk *walk = run->walk;
    FieldList words = wrapped_words(run);
    if (str_is(run->program, "command") && run_option(run, "--help") && words.count > 0)
        run_print_found(run, words.items[0]);
    if (run_rehearses(run))
        return;
    if (names_own_command(run, words)) {
        run_package(run);
        return;
    }
    if (row_has(run->row, MARK_SAME_SHELL)) {
        follow_wrapped(run, words);
        return;
    }
    ShellScope saved = scope_save(walk);
    if (row_has(run->row, MARK_ELEVATED))
        walk->scope.traits |= TRAIT_ELEVATED;
    if (row_has(run->row, MARK_REMOTE)) {
        run_follow_options(run, "-o", "ProxyCommand= LocalCommand=");
        enter_machine(walk, TRAIT_REMOTE, walk->world->user_home);
    }
    follow_wrapped(run, words);
    scope_restore(walk, saved);
}

/* -v OUTSIDE:INSIDE[:ro], or --mount source=OUTSIDE,target=INSIDE */
static void add_mount(Run *run, const RunOption *option, const Mount **mounts)
{
    bool keyed = str_is(option->name, "--mount"), read_only = false;
    ShellField outside = {0};
    Str inside = {0}, rest = option->value.text, piece;
    for (size_t i = 0; str_next(&rest, keyed ? ',' : ':', &piece); i++) {
        read_only |= str_in(piece, "ro readonly");
        if (keyed ? str_eat(&piece, STR("source=")) || str_eat(&piece, STR("src=")) : i == 0)
            outside = field_take(
                field_skip(option->value, (size_t)(piece.ptr - option->value.text.ptr)), piece.len);
        else if (keyed ? str_eat(&piece, STR("target=")) || str_eat(&piece, STR("dst=")) : i == 1)
            inside = piece;
    }
    if (read_only || outside.text.len == 0 || !path_is_absolute(inside))
        return;
    if (is_alnum(outside.text.ptr[0]))
        outside = field_under(run->arena, field_known(STR("/var/lib/docker/volumes")), outside);
    Mount *mount = ARENA_NEW(run->arena, Mount);
    *mount = (Mount){*mounts, path_resolve(run->arena, STR("/"), inside),
                     walk_absolute(run->walk, outside)};
    *mounts = mount;
}

/* A running container is taken to work in a copy of the project. */
void run_container(Run *run)
{
    ShellWalk *walk = run->walk;
    if (run_rehearses(run))
        return;
    ShellScope saved = scope_save(walk);
    const Mount *mounts = NULL;
    for (size_t i = 0; i < run->options.count; i++)
        if (str_in(run->options.items[i].name, "--volume --mount"))
            add_mount(run, &run->options.items[i], &mounts);
    enter_machine(walk, TRAIT_CONTAINER, walk->world->repo.worktree);
    walk->scope.mounts = mounts;
    walk->scope.throwaway = row_has(run->row, MARK_NEW_CONTAINER);
    const RunOption *folder = run_option(run, "--workdir"),
                    *entry = run_option(run, "--entrypoint");
    if (folder)
        scope_change_folder(walk, folder->value);
    FieldList words = wrapped_words(run);
    /* An image such as hashicorp/terraform starts the program that it is named after. */
    if (!entry && walk->scope.throwaway && words.count > 0 &&
        row_find(words.items[0].text)->kind == PROGRAM_UNKNOWN) {
        Str image = path_name(run->operands.items[0].text);
        image = str_take(image, str_find_char(image, ':'));
        words = fields_prepend(run->arena,
                               field_known(str_is(image, "aws-cli") ? STR("aws") : image), words);
    }
    follow_wrapped(run, entry ? fields_prepend(run->arena, entry->value, words) : words);
    scope_restore(walk, saved);
}
