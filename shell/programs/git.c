/* git: which files a command discards, which branches it overwrites, and what it runs. */
#include "base/system/path.h"
#include "shell/programs/run.h"

#define SHARED_BRANCHES                                                                            \
    "main master trunk default develop development dev next stable staging prod production live "  \
    "release"

static bool is_shared_branch(Str name)
{
    return str_in(name, SHARED_BRANCHES) || str_starts(name, STR("release/")) ||
           str_starts(name, STR("release-")) || str_has_char(name, '*');
}

static Str current_branch(const Run *run)
{
    ShellWalk *walk = run->walk;
    if (walk->branch.len > 0 || walk->scope.cwd.unknown || walk->scope.machine > 0)
        return walk->branch;
    return world_branch(walk->world, walk->scope.cwd.text);
}

static Str pushed_branch(const Run *run, ShellField refspec)
{
    Str name = refspec.text;
    str_eat(&name, STR("+"));
    size_t colon = str_find_char(name, ':');
    if (colon != STR_NOT_FOUND)
        name = str_skip(name, colon + 1);
    str_eat(&name, STR("refs/heads/"));
    return str_in(name, "HEAD @") ? current_branch(run) : name;
}

static void note_branch(Run *run, Str name)
{
    if (name.len > 0 && !str_starts(name, STR("refs/tags/")))
        str_list_add(run->arena, &run_command(run)->branches, name);
}

static void note_targets(Run *run, bool pushes)
{
    if (pushes && run_option(run, "--all --branches --mirror"))
        note_branch(run, STR("*"));
    else if (!pushes || run->operands.count < 2)
        note_branch(run, current_branch(run));
    for (size_t i = 1; pushes && i < run->operands.count; i++)
        note_branch(run, pushed_branch(run, run->operands.items[i]));
    const StrList *branches = &run_command(run)->branches;
    for (size_t i = 0; i < branches->count; i++)
        if (is_shared_branch(branches->items[i]))
            return;
    run_mark(run, TRAIT_TOPIC);
}

static EntryKind entry_of(const Run *run, ShellField path)
{
    path = walk_absolute(run->walk, path);
    return path.unknown || run->walk->scope.machine > 0 ? ENTRY_ABSENT
                                                        : world_entry(run->walk->world, path.text);
}

static bool has_extension(Str path)
{
    Str name = path_name(path);
    size_t dot = str_find_last_char(name, '.');
    return dot != STR_NOT_FOUND && dot + 1 < name.len && is_letter(name.ptr[dot + 1]) &&
           !str_is(str_skip(name, dot), ".x");
}

static bool spells_many(ShellField path)
{
    return str_in(path_name(path.text), ". ..") || str_ends(path.text, STR("/")) ||
           str_starts(path.text, STR(":")) || str_has_char(path.text, '*');
}

/* Where the disk does not say, a name with no extension is a folder, unless it is like Makefile. */
static bool names_many(const Run *run, ShellField path)
{
    if (spells_many(path) || str_is(path.text, UNKNOWN_INPUT))
        return true;
    if (path.unknown || path.text.len == 0 ||
        (has_extension(path.text) && path_name(path.text).ptr[0] != '.'))
        return false;
    EntryKind kind = entry_of(run, path);
    return kind == ENTRY_ABSENT ? is_lower(path_name(path.text).ptr[0]) : kind == ENTRY_FOLDER;
}

static void discard(Run *run, FieldList paths, Access access)
{
    for (size_t i = 0; i < paths.count; i++)
        if (names_many(run, paths.items[i]))
            run_mark(run, TRAIT_SWEEPING);
    for (size_t i = 0; i < paths.count; i++)
        run_touch(run, paths.items[i], access, 0);
}

/* Without "--", git takes the first operand for a branch unless only a file has that name. */
static void follow_checkout(Run *run)
{
    const RunOption *created = run_option(run, "--create --orphan");
    FieldList paths = run->operands;
    if (created) {
        run->walk->branch = created->value.text;
        return;
    }
    if (paths.count == 0 || run_option(run, "--patch"))
        return;
    ShellField first = paths.items[0];
    if (run->before_dashes != STR_NOT_FOUND)
        paths = fields_skip(paths, run->before_dashes);
    else if (str_is(run->subcommands.items[0].text, "switch") ||
             !(spells_many(first) || has_extension(first.text) ||
               run_option(run, "--ours --theirs") || entry_of(run, first) != ENTRY_ABSENT))
        paths = fields_skip(paths, 1);
    if (paths.count == 0)
        run->walk->branch = first.text;
    discard(run, paths, ACCESS_WRITE);
}

/* With -X, naming a file removes the whole of an ignored folder above it. */
static void follow_clean(Run *run)
{
    if (run->operands.count == 0)
        run_mark(run, TRAIT_SWEEPING);
    for (size_t i = 0; i < run->operands.count && run_option(run, "-X"); i++) {
        Str path = walk_absolute(run->walk, run->operands.items[i]).text;
        if (!path_eq(path_parent(path), run->walk->world->repo.worktree))
            run_mark(run, TRAIT_SWEEPING);
    }
    discard(run, run->operands, ACCESS_DELETE);
}

/* Without --force, git removes only what it can bring back. */
static void follow_remove(Run *run, Traits traits)
{
    traits |= run_option(run, "--recursive") ? TRAIT_RECURSIVE : 0;
    for (size_t i = 0; i < run->operands.count; i++)
        run_touch_as(run, run->operands.items[i],
                     run_option(run, "--cached") ? ARG_LISTED : ARG_DELETED, traits);
}

static void follow_worktree(Run *run)
{
    if (run->operands.count < 2)
        return;
    ShellField folder = run->operands.items[1];
    run_mark_path(run, folder);
    if (str_is(run->operands.items[0].text, "add")) {
        walk_file(run->walk, folder)->created = true;
        run_touch(run, folder, ACCESS_WRITE, TRAIT_CREATED);
    } else if (str_is(run->operands.items[0].text, "remove")) {
        PathEffect effect = walk_locate(run->walk, folder, ACCESS_READ, 0);
        if (walk_file(run->walk, folder)->created || effect.place == PLACE_TEMP ||
            world_session_knows(run->walk->world, SESSION_MADE_WORKTREE, effect.path))
            run_mark(run, TRAIT_DISPOSABLE);
    }
}

/* A clone goes only into an empty folder, which by default is named after its source. */
static void follow_new_repository(Run *run, bool clones)
{
    ShellField folder = run->operands.items[run->operands.count - 1];
    if (clones && run->operands.count == 1) {
        folder.text = path_name(folder.text);
        folder.text.len -= str_ends(folder.text, STR(".git")) ? 4 : 0;
    }
    if (!clones && entry_of(run, folder) != ENTRY_ABSENT)
        return;
    walk_file(run->walk, folder)->created |= clones && run->operands.count == 2;
    run_touch(run, folder, ACCESS_WRITE, 0);
}

static void run_alias(Run *run, Str text)
{
    const char *program = str_eat(&text, STR("!")) ? "" : "git ";
    Str script = arena_format(run->arena, "%s%.*s \"$@\"", program, STR_ARG(text));
    run_in_shell(run, field_known(script),
                 fields_skip(run->words, (size_t)run->subcommands.items[0].word - 1), run->input);
}

/* `git config alias.NAME TEXT` */
static void follow_config(Run *run)
{
    FieldList operands = run->operands;
    Str name = operands.count >= 2 ? operands.items[operands.count - 2].text : STR("");
    if (str_eat(&name, STR("alias.")))
        map_put(&run->walk->git_aliases, name)->value = &operands.items[operands.count - 1];
}

/* An alias that the call has set, which is hidden while it runs, or that -c sets. */
static void follow_alias(Run *run, Str subcommand)
{
    MapEntry *entry = map_find(&run->walk->git_aliases, subcommand);
    ShellField *stored = entry ? entry->value : NULL;
    if (stored) {
        entry->value = NULL;
        run_alias(run, stored->text);
        map_put(&run->walk->git_aliases, subcommand)->value = stored;
    }
    for (size_t i = 0; i < run->options.count; i++) {
        Str text = run->options.items[i].value.text;
        if (str_eat(&text, STR("alias.")) && str_eat(&text, subcommand) && str_eat(&text, STR("=")))
            run_alias(run, text);
    }
}

/* The editor, pager and so on. They are not given the variables again, lest git run them twice. */
static void follow_helpers(Run *run)
{
    StrList environment = run->walk->scope.environment;
    run->walk->scope.environment = (StrList){0};
    for (size_t i = 0; i < environment.count; i++)
        run_follow_setting(run, field_known(environment.items[i]),
                           "GIT_EDITOR= GIT_SEQUENCE_EDITOR= GIT_PAGER= GIT_SSH_COMMAND= "
                           "GIT_EXTERNAL_DIFF= EDITOR= VISUAL= PAGER=");
    run->walk->scope.environment = environment;
    run_follow_options(run, "-c",
                       "core.editor= sequence.editor= core.pager= core.sshCommand= "
                       "core.fsmonitor= diff.external=");
}

static void follow_inner_commands(Run *run, Str subcommand)
{
    FieldList operands = run->operands;
    const RunOption *text = run_option_taking(run, ARG_SHELL);
    if (text)
        run_in_shell(run, text->value, (FieldList){0}, run->input);
    if (operands.count > 1 && str_in(subcommand, "submodule bisect") &&
        str_in(operands.items[0].text, "foreach run"))
        run_in_shell(run, field_join(run->arena, fields_skip(operands, 1), STR(" ")),
                     (FieldList){0}, run->input);
    follow_alias(run, subcommand);
    follow_helpers(run);
}

static bool prints_branch(const Run *run, Str subcommand)
{
    if (str_is(subcommand, "branch"))
        return run_option(run, "--show-current");
    return run->operands.count == 1 && str_in(run->operands.items[0].text, "HEAD @") &&
           (str_is(subcommand, "symbolic-ref") ||
            (str_is(subcommand, "rev-parse") &&
             run_option(run, "--abbrev-ref --symbolic-full-name")));
}

static void follow_output(Run *run, Str subcommand)
{
    if (run->walk->scope.captured && prints_branch(run, subcommand)) {
        bool is_short = run_option(run, "--show-current --abbrev-ref --short");
        Str branch = current_branch(run);
        if (branch.len > 0)
            run_print(run,
                      field_known(arena_format(run->arena, "%s%.*s", is_short ? "" : "refs/heads/",
                                               STR_ARG(branch))));
    } else if (str_is(subcommand, "rev-parse") && run_option(run, "--show-toplevel")) {
        ShellField root = field_known(run->walk->world->repo.worktree);
        run_print(run,
                  path_within(run->walk->scope.cwd.text, root.text) ? root : run->walk->scope.cwd);
    } else if (str_is(subcommand, "rev-parse") &&
               run_option(run, "--git-dir --git-common-dir --absolute-git-dir")) {
        run_print(run,
                  field_known(path_join(run->arena, run->walk->world->repo.project, STR(".git"))));
    } else if (str_is(subcommand, "ls-files") && run->operands.count == 0 &&
               !run_option(run, "-d --deleted -i --ignored -u --unmerged")) {
        run_list(run, (ShellField){.text = STR("./**"), .glob = true});
    } else if (str_in(subcommand, "ls-files grep") || run_option(run, "--name-only")) {
        run_list(run, (ShellField){.text = STR("./**/?*"), .glob = true});
    }
}

static void mark_if_disposable(Run *run)
{
    ShellWalk *walk = run->walk;
    if (str_eq(walk->scope.cwd.text, walk->world->cwd) || run_option(run, "--git-dir --work-tree"))
        return;
    for (size_t i = 0; i < walk->scope.environment.count; i++)
        if (str_starts(walk->scope.environment.items[i], STR("GIT_DIR=")) ||
            str_starts(walk->scope.environment.items[i], STR("GIT_WORK_TREE=")))
            return;
    if (walk_locate(walk, field_known(STR(".")), ACCESS_READ, 0).place == PLACE_TEMP ||
        walk_file(walk, walk->scope.cwd)->created)
        run_mark(run, TRAIT_DISPOSABLE);
}

void run_git(Run *run)
{
    if (run->subcommands.count == 0)
        return;
    Str subcommand = run->subcommands.items[0].text;
    if (str_is(subcommand, "help") || (run->operands.count == 0 && run_option(run, "-h")))
        run_mark(run, TRAIT_DRY_RUN);
    mark_if_disposable(run);
    if (run->row->changes == CHANGES_ANYTHING && !run->walk->scope.cwd.unknown &&
        run->walk->scope.machine == 0 &&
        !str_eq(run->walk->scope.cwd.text, run->walk->world->cwd) &&
        walk_in_other_worktree(run->walk, world_real(run->walk->world, run->walk->scope.cwd.text)))
        run_mark(run, TRAIT_OTHER_WORKTREE);
    if (str_in(subcommand, "push commit merge cherry-pick revert am"))
        note_targets(run, str_is(subcommand, "push"));
    else if (str_is(subcommand, "branch") && run_option(run, "-M") && run->operands.count == 1)
        run->walk->branch = run->operands.items[0].text;
    else if (str_in(subcommand, "checkout switch"))
        follow_checkout(run);
    else if (str_is(subcommand, "restore") && !run_option(run, "--patch") &&
             (run_option(run, "--worktree") || !run_option(run, "--staged")))
        discard(run, run->operands, ACCESS_WRITE);
    else if (str_is(subcommand, "clean"))
        follow_clean(run);
    else if (str_is(subcommand, "rm"))
        follow_remove(run, run_option(run, "--force") ? 0 : TRAIT_MOVED);
    else if (str_is(subcommand, "worktree"))
        follow_worktree(run);
    else if (str_is(subcommand, "config"))
        follow_config(run);
    else if (str_in(subcommand, "clone init") && run->operands.count > 0)
        follow_new_repository(run, str_is(subcommand, "clone"));
    for (size_t i = 0; i < run->operands.count; i++)
        if (i < 2 && run_option(run, "--no-index"))
            run_touch_as(run, run->operands.items[i], ARG_READ, 0);
        else if (i >= run->before_dashes || str_is(subcommand, "add"))
            run_mark_path(run, run->operands.items[i]);
    follow_inner_commands(run, subcommand);
    follow_output(run, subcommand);
}
