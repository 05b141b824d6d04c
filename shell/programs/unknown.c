/* Naming a program, and guessing at one that has no row. */
#include "base/system/path.h"
#include "shell/glob.h"
#include "shell/programs/run.h"

/* Where one of these stands among an unknown program's words, that program is most likely a
 * wrapper. */
#define OFTEN_WRAPPED                                                                              \
    "rm git sudo sh bash find dd shred rsync chmod chown psql mysql dropdb redis-cli docker "      \
    "kubectl helm terraform aws gcloud az"

Str program_name(Arena *arena, ShellField word)
{
    Str name = word.unknown && !str_has_char(word.text, '/') ? word.text : path_name(word.text);
    size_t version = str_find_last_char(name, '@');
    if (version > 0)
        name = str_take(name, version);
    if (name.len > 1)
        str_eat(&name, STR("="));
    if (name.len > 4 && str_ends(name, STR(".exe")))
        name.len -= 4;
    Str candidates = STR(OFTEN_WRAPPED), each;
    while (word.glob && !str_is(name, "*") && str_next(&candidates, ' ', &each))
        if (glob_matches(name, each))
            return each;
    /* On macOS, RM runs rm. */
    if (name.len > 0 && is_upper(name.ptr[0]) &&
        str_in(arena_lowercase(arena, name), OFTEN_WRAPPED))
        return arena_lowercase(arena, name);
    return name;
}

static bool looks_like_path(Str text)
{
    return str_has_char(text, '/') && !str_contains(text, STR("://")) &&
           !str_has_char(text, '\n') && !str_has_char(text, ' ');
}

static bool is_option(ShellField word)
{
    return str_starts(word.text, STR("-"));
}

/* The search ends at a subcommand but `exec`, as in `brew install git`. The project's own programs
 * are left out, since they are as likely to be testing the words as running them. */
static FieldList wrapped_command(const Run *run)
{
    Str program = run->words.items[0].text;
    if (str_has_char(program, '/') && !str_starts(program, STR("/usr/")))
        return (FieldList){0};
    bool executes = false;
    for (size_t i = 1; i < 3 && i < run->words.count; i++)
        executes |= str_is(run->words.items[i].text, "exec");
    for (size_t i = 1; i + 1 < run->words.count; i++) {
        ShellField word = run->words.items[i], before = run->words.items[i - 1];
        if (str_in(word.text, OFTEN_WRAPPED) ||
            (str_contains(word.text, STR("/bin/")) && str_in(path_name(word.text), OFTEN_WRAPPED)))
            return fields_skip(run->words, i);
        if (word.text.len > 0 && is_letter(word.text.ptr[0]) && !is_option(before) && !executes)
            break;
    }
    return (FieldList){0};
}

/* It is taken to read the user's files that it is handed, and only to use those that follow an
 * option, such as --key. */
void run_unknown(Run *run)
{
    const World *world = run->walk->world;
    run_note_source(run, run->words.items[0]);
    if (run->row == &no_row && str_eq(run->words.items[0].text, run->program))
        run_mark(run, TRAIT_UNLISTED);
    run_find_statements(run);
    FieldList wrapped = wrapped_command(run);
    if (wrapped.count > 0) {
        ShellScope saved = scope_save(run->walk);
        run_nested(run, wrapped, run->input);
        scope_restore(run->walk, saved);
        return;
    }
    for (size_t i = 1; i < run->words.count; i++) {
        ShellField word = run->words.items[i];
        if (is_option(word) || !looks_like_path(word.text))
            continue;
        run_mark_path(run, word);
        if (path_within(word.text, world->user_home) &&
            !path_within(word.text, world->repo.worktree))
            run_touch_as(run, word, is_option(run->words.items[i - 1]) ? ARG_LOADED : ARG_READ, 0);
    }
}
