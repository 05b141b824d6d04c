/* hooktally: everything a person types. */
#include <stdio.h>

#include "base/system/file.h"
#include "base/text/suggestion.h"
#include "base/version.h"
#include "cli/arguments.h"
#include "cli/help.h"

/* What bare `hooktally` runs. */
static char default_verb[] = "status";

static int explain_unknown_verb(Arena *arena, char **words, bool wants_help)
{
    Str typed = str_from(words[0]);
    bool asked_for_help = (wants_help && !words[1]) || str_in(str_from(words[1]), "--help -h");
    if (help_print_verbs(arena, arena_format(arena, "%s ", words[0])))
        return asked_for_help ? EXIT_FINE : EXIT_TROUBLE;
    Suggestion suggestion = {.typed = typed};
    for (const Verb *const *verb = all_verbs; *verb; verb++)
        if ((*verb)->group != GROUP_HIDDEN)
            suggestion_offer(&suggestion, str_from((*verb)->name));
    if (suggestion.best.len)
        return trouble_saying("unknown verb '%s' (did you mean '%s'?)", words[0],
                              suggestion.best.ptr);
    return trouble_saying("unknown verb '%s'; see `hooktally --help`", words[0]);
}

/* As in `hooktally --json log`, where "log" would be taken for a session's name. */
static const Verb *verb_after_json(char **words)
{
    char **rest = words + 1;
    return str_is(str_from(words[0]), "--json") ? arguments_take_verb(&rest) : NULL;
}

static int run_verb(Arena *arena, const Verb *verb, char **words, bool wants_help)
{
    Invocation invocation = {.arena = arena, .verb = verb};
    Error error;
    if (!wants_help && !arguments_parse(words, &invocation, &wants_help, &error))
        return trouble_saying("%s; see `hooktally %s --help`", error.message, verb->name);
    if (!wants_help)
        return verb->run(&invocation);
    help_print_verb(arena, verb);
    return EXIT_FINE;
}

static int run(Arena *arena, char **words)
{
    Str first = str_from(words[0]);
    if (str_in(first, "--version -V version")) {
        puts("hooktally " HOOKTALLY_VERSION);
        return EXIT_FINE;
    }
    bool wants_help = str_in(first, "--help -h help");
    words += wants_help;
    if (wants_help && !words[0]) {
        help_print_verbs(arena, STR(""));
        return EXIT_FINE;
    }
    bool is_bare = !words[0] || words[0][0] == '-';
    char **rest = is_bare ? (char *[]){default_verb, NULL} : words;
    const Verb *verb = arguments_take_verb(&rest);
    if (!verb)
        return explain_unknown_verb(arena, words, wants_help);
    const Verb *misplaced = verb_after_json(words);
    if (misplaced)
        return trouble_saying("options go after the verb: `hooktally %s --json`", misplaced->name);
    return run_verb(arena, verb, is_bare ? words : rest, wants_help);
}

int main(int argc, char **argv)
{
    fd_occupy_standard_streams();
    Arena arena = {0};
    int status = run(&arena, argv + (argc > 0));
    if (fflush(stdout) != 0 || ferror(stdout))
        status = trouble_saying("cannot write the output");
    arena_free(&arena);
    return status;
}
