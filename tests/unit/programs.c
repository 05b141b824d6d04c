/* The table of programs, and what it says of a call's reach. */
#include "shell/effects.h"
#include "tests/support/check.h"

static Effects analyse(Arena *arena, Str text)
{
    World world = world_stored(arena, STR("/home/dev/project"), STR(""), (Json){0});
    Effects effects = {0};
    check_context(text);
    CHECK(shell_analyse(&world, text, &effects, NULL));
    return effects;
}

/* A subcommand's row may stand under a name that only other rows' `as` gives. */
static Str command_for(Arena *arena, Str name)
{
    Str rest = name, first = {0};
    str_next(&rest, ' ', &first);
    for (size_t i = 0; row_find(first) == &no_row && i < program_name_count; i++) {
        Str other = str_from(row_text(program_names[i].name));
        if (str_is(first, row_text(row_find(other)->as)) && !str_has_char(other, ' '))
            first = other;
    }
    return arena_format(arena, "'%.*s' %.*s", STR_ARG(first), STR_ARG(rest));
}

TEST(every_name_reaches_its_row)
{
    CHECK(program_name_count > 500);
    for (size_t i = 0; i < program_name_count; i++) {
        Effects effects =
            analyse(arena, command_for(arena, str_from(row_text(program_names[i].name))));
        CHECK(effects.commands.items[0].row == &program_rows[program_names[i].row]);
    }
}

TEST(every_spelling_of_an_option_gives_its_name)
{
    for (size_t i = 0; i < program_name_count; i++) {
        const ProgramRow *row = &program_rows[program_names[i].row];
        Str start = command_for(arena, str_from(row_text(program_names[i].name)));
        for (size_t k = 0; k < row->option_count; k++) {
            const ProgramOption *option = &program_options[row->first_option + k];
            const char *spelling = row_text(option->spelling);
            Effects effects = analyse(arena, arena_format(arena, "%s %s", start.ptr, spelling));
            CHECK(row_option(row, str_from(spelling), false) == option);
            CHECK(!row_has(row, MARK_NO_OPTIONS) && row->kind != PROGRAM_UNKNOWN);
            CHECK(str_ends(effects.commands.items[0].canonical,
                           arena_format(arena, " %s", row_text(option->name))));
        }
    }
}

TEST(every_mark_and_role_has_a_row_and_operands_have_a_reader)
{
    uint64_t marks = 0, roles = 0;
    for (size_t i = 0; i < program_name_count; i++) {
        const ProgramRow *row = &program_rows[program_names[i].row];
        check_context(str_from(row_text(program_names[i].name)));
        CHECK(row->operands[0] == ARG_FLAG || row->kind == PROGRAM_FILES);
        CHECK(!row->unless || row->changes != CHANGES_ANYTHING);
        marks |= row->marks;
        roles |= row->roles;
    }
    CHECK_INT(marks, (UINT64_C(1) << MARK_COUNT) - 1);
    CHECK_INT(roles, (UINT64_C(1) << PROGRAM_ROLE_COUNT) - 1);
}

static void check_reach(Arena *arena, Reach expected, const char *lines)
{
    for (Str rest = str_from(lines), line; str_next(&rest, '\n', &line);) {
        Effects effects = analyse(arena, line);
        CHECK_INT(effects_reach(&effects), expected);
    }
}

TEST(everyday_reading_reaches_nothing)
{
    check_reach(arena, REACH_NOTHING,
                "cd src && ls -la; cat a $b | head -5 2>/dev/null\n"
                "git status --short; git -C x log --oneline -3; git branch --show-current\n"
                "rg -n 'a|b' src/*.c | sort -u | uniq -c\n"
                "sed -n '1,20p;/a/,/b/p' f; sed -e 's/w/e/g' f; awk 'NR>2 {print $1}' f\n"
                "find . -name '*.c' -exec wc -l {} +; ls | xargs grep x\n"
                "for f in *.c; do echo \"$f\"; done; command -v x\n"
                "bash -c 'timeout 5 /bin/cat f'\n");
}

TEST(plain_changes_reach_what_they_name)
{
    check_reach(arena, REACH_NAMED,
                "rm -rf a ~/b\nmkdir -p a && cp b a/ && mv c d\ncd sub && echo x >f\n"
                "sed -i 's/a/b/' f\nsed -i '' 's/a/b/' f\ncd /home/dev/project; touch f\n"
                "sort -o out in\nls | tee -a log\ngit diff >patch\n");
}

TEST(any_doubt_reaches_anything)
{
    check_reach(arena, REACH_ANYTHING,
                "make\npython3 -c 1\n./cat f\ncat2 f\n$x f\nbash s.sh\nbash -c \"$x\"\nsource f\n"
                "echo 'ls' | sh\necho $(make)\necho 'a\nssh h ls\nsudo ls\nls | xargs rm\n"
                "git checkout x\ngit branch -m a b\ngit -c core.pager=x log\ngit diff --out=f\n"
                "PATH=. ls\nGIT_PAGER=x git log\nrg --pre x a\nrg $x\nrg a *\nsort --out=f\n"
                "sed 'w f' a\nsed s/a/b/e a\nsed -e p -e 'w f' a\nsed -f s a\nsed -i.bak p f\n"
                "awk '{print >\"f\"}'\nawk 'BEGIN{system(\"x\")}'\nawk -f s\n"
                "find . -delete\nfind . -execdir touch x ';'\nfind . $x\n"
                "rm *.c\nrm $x\nx=a; false && x=b; rm $x\nx=/dev/null; false && x=b; ls >$x\n"
                "cd a; rm x\ncd a && true || rm x\nif true; then cd a; fi && rm x\n"
                "false && rm() { :; }; rm x\ncp -b a b\ncp -r a/ b\nln -s a b\ntouch x &\n"
                "cat p | apply_patch\n");
}

TEST(sees_what_outlives_the_call)
{
    CHECK(analyse(arena, STR("a & b")).background);
    CHECK(analyse(arena, STR("setsid a")).background);
    CHECK(!analyse(arena, STR("a && b")).background);
}
