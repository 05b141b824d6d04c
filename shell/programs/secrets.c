/* Following secrets through a command: into its output, into its files, or onto the network.
 *
 * All of an environment or a file of secrets may not leave by any way. One value that was picked
 * out of it may be part of a header, an address or a request, since that is how keys are used. */
#include "base/system/path.h"
#include "shell/programs/run.h"

static bool reaches_network(const Run *run)
{
    const Command *command = run_command(run);
    return run->row->kind == PROGRAM_FETCH || row_has(run->row, MARK_NETWORK) ||
           command_is(command, ROLE_SENDS) || command_is(command, ROLE_FETCHES);
}

static bool signs_in(const RunOption *option)
{
    Str header = str_take(option->value.text, str_find_char(option->value.text, ':'));
    return str_is(option->name, "--user") ||
           (str_is(option->name, "--header") &&
            str_ends_in(header, "uthorization Key key KEY Token token TOKEN"));
}

static bool words_leak(const Run *run)
{
    for (size_t i = 0; i < run->options.count; i++) {
        const RunOption *option = &run->options.items[i];
        if (str_in(option->name, "--data --data-raw --post-data --body-data --body")
                ? field_is_secret(option->value)
                : option->value.taint & TAINT_SECRET && !signs_in(option))
            return true;
    }
    for (size_t i = 0; i < run->operands.count; i++)
        if (run->operands.items[i].taint & TAINT_SECRET)
            return true;
    return false;
}

/* A folder that is packed or sent takes its .env along, unless the command leaves things out. */
static bool folder_has_env(const Run *run, const PathEffect *folder)
{
    return folder->recursive && !folder->glob &&
           !run_option(run, "--exclude --exclude-from --filter --files-from -X") &&
           world_entry(run->walk->world, path_join(run->arena, folder->path, STR(".env"))) ==
               ENTRY_FILE;
}

/* The disk and the session are not asked for a program that only reads, which must stay quick. */
static bool holds_secret(const Run *run, const PathEffect *path)
{
    if (path->traits & (TRAIT_SECRET | TRAIT_HOME) ||
        walk_holds_secret(run->walk, path_effect_name(path), path->glob))
        return true;
    if (run->row->changes == CHANGES_NOTHING || command_is(run_command(run), ROLE_SHOWS) ||
        path->place == PLACE_UNKNOWN || path->traits & (TRAIT_REMOTE | TRAIT_CONTAINER))
        return false;
    return folder_has_env(run, path) ||
           world_session_knows(run->walk->world, SESSION_STORED_SECRET, path_effect_name(path));
}

/* Whether it takes in a file of secrets. Where it sends one, the path's own traits may say so. */
static bool reads_secret(const Run *run, size_t first_path)
{
    ShellWalk *walk = run->walk;
    bool reads = false;
    for (size_t i = first_path; i < walk->effects->paths.count; i++) {
        const PathEffect *path = &walk->effects->paths.items[i];
        if (path->command != run->command || path->traits & (TRAIT_LISTED | TRAIT_SOURCED) ||
            !(path->access == ACCESS_READ || path->traits & TRAIT_MOVED) ||
            !holds_secret(run, path))
            continue;
        reads = true;
        if (path->traits & TRAIT_SENT && !(path->traits & TRAIT_SECRET))
            run_mark(run, TRAIT_LEAKING);
    }
    return reads;
}

static Traits taken_in(const Run *run, size_t first_path)
{
    Traits taint = run->input.text.taint;
    for (size_t i = 1; i < run->words.count; i++)
        taint |= run->words.items[i].taint;
    bool lists_all =
        run->words.count == 1 || (run->operands.count == 0 && !str_is(run->program, "set"));
    if (reads_secret(run, first_path) ||
        (lists_all && command_is(run_command(run), ROLE_ENVIRONMENT)))
        taint |= TAINT_SECRET;
    return taint & (TAINT_SECRET | TAINT_PICKED);
}

static void note_written(const Run *run, size_t first_path)
{
    ShellWalk *walk = run->walk;
    for (size_t i = first_path; i < walk->effects->paths.count; i++)
        if (walk->effects->paths.items[i].access == ACCESS_WRITE)
            walk_note_secret(walk, path_effect_name(&walk->effects->paths.items[i]));
}

void run_follow_secrets(Run *run, size_t first_path)
{
    const Command *command = run_command(run);
    bool sends = reaches_network(run);
    if (command->traits & TRAIT_WRAPPER && !sends)
        return;
    Traits taint = taken_in(run, first_path);
    if (taint == 0)
        return;
    if (sends && (field_is_secret(run->input.text) || words_leak(run)))
        run_mark(run, TRAIT_LEAKING);
    ShellField *output = &run->output.text;
    output->taint &= ~(TAINT_SECRET | TAINT_PICKED);
    /* What is left of a secret in a count, a digest or a public key tells nothing. */
    if (run->row->operands[0] == ARG_LISTED || run_option(run, "--pubout --silent --names-only") ||
        (command_is(command, ROLE_SILENT) && !command_is(command, ROLE_ENVIRONMENT)))
        return;
    bool picks = command_is(command, ROLE_PATTERNS) || row_has(run->row, MARK_REWRITES) ||
                 run->row->kind == PROGRAM_INTERPRETER || run->row->kind == PROGRAM_UNKNOWN;
    if (taint & TAINT_SECRET && (!picks || run->row->kind == PROGRAM_FILES))
        note_written(run, first_path);
    if (sends)
        return;
    output->unknown = true;
    output->taint |= picks && !command_is(command, ROLE_ENVIRONMENT) ? TAINT_PICKED : taint;
}
