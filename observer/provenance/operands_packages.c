#include "observer/provenance/forms.h"
#include "observer/provenance/operands.h"

static const char options_with_values[] =
    "-r -c -e -i -f -t -p -n -w -C -F -v --requirement --constraint --editable --index-url "
    "--extra-index-url --index --find-links --target --prefix --python --name --channel --filter "
    "--workspace --registry --cwd --dir --group --extra --optional --features --git --path "
    "--branch --rev --tag --version --root --package --bin --source --only-binary --no-binary "
    "--timeout --cache-dir --platform --omit --loglevel --upgrade-strategy";

/* Empty for a path, an archive or a URL, which no registry is asked for. */
static Str package_name(Str word)
{
    size_t length = word.len && word.ptr[0] == '@';
    while (length < word.len && !str_has_char(STR("@=<>~![;:, "), word.ptr[length]))
        length++;
    Str name = str_take(word, length);
    bool local = !name.len || !(is_alnum(name.ptr[0]) || name.ptr[0] == '@') ||
                 str_contains(word, STR("://")) || str_starts(word, STR("file:")) ||
                 str_in_nocase(str_skip(name, str_find_last_char(name, '.') + 1),
                               str_has_char(name, '.') ? "whl gz tgz zip deb rpm gem txt" : "");
    if (str_ends(name, STR("/...")))
        name.len -= 4;
    return local ? STR("") : name;
}

/* These fetch one package and run it; the words after it are that program's. */
static bool fetches_and_runs(const Command *command, size_t *at)
{
    Str program = command->program, verb = command_word(command, *at);
    if ((str_in(program, "pnpm yarn") && str_is(verb, "dlx")) ||
        (str_is(program, "pipx") && str_is(verb, "run"))) {
        ++*at;
        return true;
    }
    /* Without --yes npx runs what the project has, or asks first. */
    return str_is(program, "uvx") ||
           (str_in(program, "npx bunx") && command_has(command, "-y --yes"));
}

static void add_from(Arena *arena, const Command *command, size_t first, ArgumentUse use,
                     bool only_one, Operands *operands)
{
    for (size_t i = first; i < command->words.count; i++) {
        const Word *word = &command->words.items[i];
        Str name = package_name(word->text);
        if (!word->known || !name.len || str_in(command_word(command, i - 1), options_with_values))
            continue;
        *LIST_PUSH(arena, operands) = (Operand){OPERAND_PACKAGE, name, word->text, use, false};
        if (only_one)
            return;
    }
}

void operands_add_packages(Arena *arena, const Command *command, Operands *operands)
{
    Str program = command->program;
    size_t at = command_verb_at(command);
    bool rehearses = command->traits & TRAIT_DRY_RUN;
    if (fetches_and_runs(command, &at)) {
        add_from(arena, command, at, USE_INSTALL, true, operands);
        return;
    }
    /* dotnet add [PROJECT] package NAME */
    if (str_is(program, "dotnet"))
        at = !str_is(command_word(command, at), "add")          ? command->words.count
             : str_is(command_word(command, at + 1), "package") ? at + 1
                                                                : at + 2;
    if (str_starts(program, STR("python")) && str_is(command_word(command, 1), "-m"))
        program = command_word(command, at++);
    while (str_in(command_word(command, at), "pip tool global index"))
        at++;
    const ProgramRow *manager = row_of_program(program);
    Str verb = command_word(command, at);
    if (str_in(verb, row_text(manager->installs)))
        add_from(arena, command, at + 1, rehearses ? USE_OTHER : USE_INSTALL, rehearses, operands);
    else if (str_in(verb, row_text(manager->looks_up)))
        add_from(arena, command, at + 1, USE_LINK, true, operands);
}
