/* What shell text is found to run and touch. */
#include <unistd.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "shell/effects.h"
#include "tests/support/check.h"

static World case_world(Arena *arena)
{
    return world_stored(arena, STR("/home/dev/project"), STR(""), (Json){0});
}

static Effects analyse_in(World *world, Str text)
{
    Effects effects = {0};
    check_context(text);
    CHECK(shell_analyse(world, text, &effects, NULL));
    return effects;
}

static Effects analyse(Arena *arena, const char *text)
{
    World world = case_world(arena);
    return analyse_in(&world, str_from(text));
}

static Command last_command(Arena *arena, const char *text)
{
    Effects effects = analyse(arena, text);
    return effects.commands.items[effects.commands.count - 1];
}

static Str commands_of(Arena *arena, const char *text)
{
    Effects effects = analyse(arena, text);
    Buf out = buf_new(arena);
    for (size_t i = 0; i < effects.commands.count; i++)
        buf_format(&out, "%s%.*s", i ? " | " : "", STR_ARG(effects.commands.items[i].text));
    return buf_str(&out);
}

static Str paths_in(World *world, const char *text)
{
    Effects effects = analyse_in(world, str_from(text));
    Buf out = buf_new(world->arena);
    for (size_t i = 0; i < effects.paths.count; i++) {
        const PathEffect *path = &effects.paths.items[i];
        buf_format(&out, "%s%.*s %.*s %.*s", i ? ", " : "", STR_ARG(access_name(path->access)),
                   STR_ARG(place_name(path->place)), STR_ARG(path->path));
    }
    return buf_str(&out);
}

static Str paths_of(Arena *arena, const char *text)
{
    World world = case_world(arena);
    return paths_in(&world, text);
}

TEST(lists_a_wrapper_and_then_what_it_runs)
{
    CHECK_STR(commands_of(arena, "cd db && sudo -u pg /usr/bin/psql -h 'prod'"),
              "cd db | sudo -u pg /usr/bin/psql -h prod | psql -h prod");
    CHECK_STR(commands_of(arena, "sh -c 'a \"$1\"' _ b"), "sh -c a \"$1\" _ b | a b");
    CHECK_STR(commands_of(arena, "echo x y | xargs -I{} a {}.c"),
              "echo x y | xargs -I{} a {}.c | a x y.c");
    CHECK_STR(commands_of(arena, "f() { a \"$@\"; }; trap 'f 1 2' EXIT; b"),
              "trap f 1 2 EXIT | b | f 1 2 | a 1 2");
    CHECK_STR(commands_of(arena, "brew install git jq"), "brew install git jq");
}

TEST(keeps_data_as_data)
{
    CHECK_STR(commands_of(arena, "a '$(b)' \\; c # d"), "a $(b) ; c");
    CHECK_STR(commands_of(arena, "a <<'E'\n$(b)\nE\nc <<E\nd $(e)\nE"), "a | e | c");
    CHECK_STR(commands_of(arena, "a \"$(cat <<'E'\n27\" :)\nE\n)\""), "cat | a 27\" :)");
}

TEST(expands_as_the_shell_does)
{
    CHECK_STR(last_command(arena, "a {b,c{d,e}}f {} {g}").text, "a bf cdf cef {} {g}");
    CHECK_STR(last_command(arena, "a ~ '~' ~/b c=~/d e~").text,
              "a /home/dev ~ /home/dev/b c=/home/dev/d e~");
    CHECK_STR(last_command(arena, "x=a/b.c.d; e ${x%.*} ${x%%.*} ${x##*/} ${x//./-}").text,
              "e a/b.c a/b b.c.d a/b-c-d");
    CHECK_STR(last_command(arena, "a $'\\x41\\101\\u00e9'").text, "a AA\xC3\xA9");
    CHECK_INT(last_command(arena, "x='a b'; e=; c $x \"$x\" $e \"$e\"").words.count, 5);
    Command command = last_command(arena, "x=b; cat a $x \"$y\"");
    CHECK(command.words.items[1].literal && command.words.items[1].is_path);
    CHECK(command.words.items[2].known && !command.words.items[2].literal);
    CHECK(!command.words.items[3].known);
}

TEST(reads_the_forms_of_zsh)
{
    CHECK_STR(commands_of(arena, "for f (a b) c $f"), "c a | c b");
    CHECK_INT(analyse(arena, "ls **/*.c(.om) =(a) >! b &!\necho ${(f)x}").unparsed.len, 0);
}

TEST(puts_options_in_one_form)
{
    Command push = last_command(arena, "git -C ../x push -uf origin");
    CHECK_STR(push.canonical, "git push origin -C=../x --set-upstream --force");
    CHECK_STR(push.cwd, "/home/dev/x");
    CHECK_STR(last_command(arena, "git commit -m 'a --hard'").canonical,
              "git commit --message=a_--hard");
    CHECK_STR(last_command(arena, "terraform -chdir=a apply -destroy").canonical,
              "terraform apply --chdir=a --destroy");
}

TEST(masks_strings_and_comments_in_sql)
{
    CHECK_STR(
        last_command(arena, "psql -c \"select 'a;b' -- c\n from  t\" -c 'd /* e */ f'").script,
        "select '' from t;d f;");
}

TEST(shows_the_environment_of_a_command)
{
    Command command = last_command(arena, "export A=1; B=2 true; C=3 env -u D E=4 a");
    CHECK(str_list_has(&command.environment, STR("A=1")) &&
          str_list_has(&command.environment, STR("C=3")) &&
          str_list_has(&command.environment, STR("E=4")));
    CHECK(!str_list_has(&command.environment, STR("B=2")) &&
          str_list_has(&command.unset, STR("D")));
}

TEST(finds_each_way_of_changing_a_file)
{
    const char *ways[] = {"> /x/f",
                          "a >> /x/f",
                          "a &> /x/f",
                          "sed -i.bak s/a/b/ /x/f",
                          "sed -i '' -e p /x/f",
                          "tee -a /x/f",
                          "cp a /x/f",
                          "cp f /x/",
                          "cp -t /x f",
                          "mv /x/f a",
                          "install -m 600 a /x/f",
                          "ln -sf a /x/f",
                          "truncate -s0 /x/f",
                          "dd of=/x/f",
                          "chmod -x /x/f",
                          "chown a /x/f",
                          "curl -so /x/f u",
                          "perl -pi -e 1 /x/f",
                          "sort -o /x/f a",
                          "rsync a /x/f",
                          "rm -r /x",
                          "rm /x/*",
                          "find /x -name f -delete",
                          "python -c 'open(\"/x/f\", mode=\"a\")'",
                          "python -c 'Path(\"/x\", \"f\").write_text(a)'",
                          "node -e 'fs.writeFileSync(\"/x/f\", a)'",
                          "perl -e 'open(F, \">/x/f\")'"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        Effects effects = analyse(arena, ways[i]);
        bool changed = false;
        for (size_t k = 0; k < effects.paths.count; k++)
            changed |= effects.paths.items[k].access != ACCESS_READ &&
                       effect_reaches(&effects.paths.items[k], STR("/x/f"));
        CHECK(changed);
    }
}

TEST(places_paths)
{
    CHECK_STR(
        paths_of(arena, "(cd /srv; cat a); cat a ../b"),
        "read elsewhere /srv/a, read project /home/dev/project/a, read elsewhere /home/dev/b");
    CHECK_STR(paths_of(arena, "rm -r /var/folders/a/b/T/c $X/d /tmp/$X"),
              "delete temp /var/folders/a/b/T/c, delete unknown $X/d, delete temp /tmp/$X");
    CHECK_STR(paths_of(arena, "jq .a.key b >/dev/null"), "read project /home/dev/project/b");
    CHECK_STR(paths_of(arena, "docker run -v ~:/h i rm /h/a /b"),
              "delete elsewhere /home/dev/a, delete temp /b");
}

TEST(a_home_under_tmp_is_not_temporary)
{
    World world =
        world_stored(arena, STR("/tmp/t/home/p"), STR(""),
                     JSON_LITERAL("{\"home\":\"/tmp/t/home\",\"worktree\":\"/tmp/t/home/p\"}"));
    CHECK_STR(paths_in(&world, "rm -r a ~/b /tmp/t /tmp/t/c"),
              "delete project /tmp/t/home/p/a, delete elsewhere /tmp/t/home/b, delete elsewhere "
              "/tmp/t, delete temp /tmp/t/c");
}

TEST(the_home_folder_is_no_project)
{
    World world = world_stored(arena, STR("/home/dev"), STR(""), (Json){0});
    CHECK_STR(paths_in(&world, "rm -r thesis"), "delete elsewhere /home/dev/thesis");
}

static bool wrote_everything(void *session, SessionQuestion question, Str path)
{
    (void)session, (void)path;
    return question == SESSION_WROTE_FILE;
}

TEST(a_stored_world_answers_as_the_disk_did)
{
    Str folder = path_real(arena, check_folder(arena));
    const char *link = path_join(arena, folder, STR("link")).ptr,
               *script = path_join(arena, folder, STR("a.sh")).ptr;
    CHECK(symlink("/hooktally-absent", link) == 0);
    CHECK(file_replace(script, STR("rm -r link link/"), 0600, SYNC_NONE, NULL));
    World live = world_live(arena, folder, folder);
    live.session_knows = wrote_everything;
    Str found = paths_in(&live, "sh a.sh");
    CHECK_SAME(found,
               arena_format(
                   arena, "read project %s, delete project %s, delete elsewhere /hooktally-absent",
                   script, link));

    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    world_write(&live, &out);
    json_close_object(&out);
    CHECK(unlink(link) == 0 && unlink(script) == 0);
    World stored = world_stored(arena, folder, STR(""), json_get(json_written(&out), "world"));
    CHECK_SAME(paths_in(&stored, "sh a.sh"), found);
}

TEST(reads_the_first_stored_form_of_a_world)
{
    World world = world_stored(
        arena, STR("/w"), STR(""),
        JSON_LITERAL("{\"home\":\"/h\",\"temp\":\"/t\",\"state\":\"/s\",\"worktree\":\"/"
                     "w\",\"project\":\"/p\",\"answers\":{\"real /w/l\":\"/h/x\","
                     "\"branch /w\":\"main\",\"entry /w/d\":\"folder\",\"worktree "
                     "/o/a\":\"/o\",\"made /o\":\"yes\",\"script /w/a\":\"ls\"}}"));
    CHECK_STR(paths_in(&world, "cat l /p/a /o/a /t/a"),
              "read elsewhere /h/x, read project /p/a, read project /o/a, read temp /t/a");
    CHECK_STR(world_branch(&world, STR("/w")), "main");
    CHECK_STR(world_script(&world, STR("/w/a")), "ls");
    CHECK(world_entry(&world, STR("/w/d")) == ENTRY_FOLDER &&
          world_session_knows(&world, SESSION_MADE_WORKTREE, STR("/o")));
}

TEST(reads_the_second_stored_form_of_a_world)
{
    World world = world_stored(
        arena, STR("/away"), STR(""),
        JSON_LITERAL(
            "{\"v\":2,\"home\":\"/h\",\"state\":\"/s\",\"worktree\":\"/real/h\","
            "\"start\":\"/real/h/code\",\"real_home\":\"/real/h\",\"roots\":[\"/added\"]}"));
    CHECK_STR(paths_in(&world, "cat a /added/a /real/h/code/a /real/h/a"),
              "read elsewhere /away/a, read project /added/a, read project /real/h/code/a, "
              "read elsewhere /real/h/a");
}

TEST(finds_commands_in_text_that_does_not_parse)
{
    Effects effects = analyse(arena, "a\nif b c; then echo 'd");
    CHECK_STR(effects.unparsed, "a single quote is not closed");
    CHECK_STR(effects.commands.items[0].text, "a");
    CHECK_STR(effects.commands.items[1].text, "b c");
}

TEST(a_nul_hides_nothing)
{
    World world = case_world(arena);
    Effects effects = analyse_in(&world, STR("r\0m a"));
    CHECK_STR(effects.commands.items[0].text, "rm a");
    CHECK_STR(effects.unparsed, "it holds a NUL byte");
}

static bool survives_nesting(Arena *arena, const char *open, const char *close, int depth,
                             Error *error)
{
    Buf text = buf_new(arena);
    for (int i = 0; i < 2 * depth + 1; i++)
        buf_add(&text, str_from(i < depth ? open : i == depth ? "ls" : close));
    World world = case_world(arena);
    check_context(buf_str(&text));
    return shell_analyse(&world, buf_str(&text), &(Effects){0}, error);
}

TEST(refuses_nesting_past_the_limit)
{
    const char *forms[][2] = {
        {"echo $(", ")"},        {"( ", " )"},  {"{ ", "; }"}, {"echo \"${a:-", "}\""},
        {"if a; then ", "; fi"}, {"sudo ", ""}, {"eval ", ""}, {"cat <(", ")"}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        Error error = {0};
        CHECK(survives_nesting(arena, forms[i][0], forms[i][1], SHELL_MAX_DEPTH - 1, &error));
        CHECK(!survives_nesting(arena, forms[i][0], forms[i][1], 300, &error));
        CHECK_STR(str_from(error.message), "the command is nested more than 64 levels deep");
    }
}

TEST(refuses_text_that_multiplies)
{
    Buf text = buf_new(arena);
    buf_add(&text, STR("a=x;"));
    for (int i = 0; i < 60; i++)
        buf_add(&text, STR("a=$a$a;"));
    World world = case_world(arena);
    Error error = {0};
    CHECK(!shell_analyse(&world, buf_str(&text), &(Effects){0}, &error));
    CHECK_STR(str_from(error.message), "the command expands to too much to check");
}

TEST(follows_arguments_arrays_and_the_home_variable)
{
    CHECK_STR(last_command(arena, "set -- a b c; shift 2; e $@").text, "e c");
    CHECK(!last_command(arena, "set -- a b c; shift $n; e $1").words.items[1].known);
    CHECK_STR(last_command(arena, "a=(b c); a[0]=d; a[7]=f; e ${a[@]} ${a[0]}").text, "e d c f d");
    CHECK_STR(last_command(arena, "declare -A a=([k]=~/b); e ${a[k]}").text, "e /home/dev/b");
    CHECK(!last_command(arena, "declare -n r=HOME; e $r").words.items[1].known);
    CHECK_STR(last_command(arena, "HOME=/srv; cd; e").cwd, "/srv");
}

TEST(a_listing_survives_a_file)
{
    CHECK_STR(last_command(arena, "ls a > l; ls b >> l; xargs -a l e").text, "e a/* b/*");
    CHECK_INT(last_command(arena, "ls a > l; for i in 1 2 3 4 5; do cat l >> l; done; xargs e < l")
                  .words.count,
              33);
    CHECK_STR(last_command(arena, "ls a | tee l; echo b > l; xargs e < l").text, "e b");
}

TEST(follows_commands_that_settings_carry)
{
    CHECK_STR(commands_of(arena, "GIT_EDITOR='git x y' git commit"), "git commit | git x y");
    CHECK_STR(commands_of(arena, "GIT_PAGER=cat git log"), "git log");
    CHECK_STR(last_command(arena, "git config alias.a 'a b'; git a c").text, "git a b c");
    CHECK_STR(last_command(arena, "psql -c '\\! a b'").text, "a b");
}

TEST(knows_whether_output_is_captured)
{
    CHECK(!(last_command(arena, "a | b").traits & TRAIT_CAPTURED));
    CHECK(last_command(arena, "x=$(a)").traits & TRAIT_CAPTURED);
    CHECK(last_command(arena, "a > b").traits & TRAIT_CAPTURED);
}

TEST(a_text_built_piece_by_piece_is_not_refused)
{
    Buf text = buf_new(arena);
    buf_add(&text, STR("python3 - <<'E'\ns = ''\n"));
    for (int i = 0; i < 20000; i++)
        buf_add(&text, STR("s += 'a line of a long report'\n"));
    buf_add(&text, STR("os.remove('/x/f')\nE"));
    CHECK_STR(paths_of(arena, buf_str(&text).ptr), "delete elsewhere /x/f");
}

TEST(reads_the_rarer_forms_of_bash)
{
    const char *forms[][2] = {{"[[ a =~ ^(b|c)$(d) ]]", "d"},
                              {"for i in a; { b $i; }", "b a"},
                              {"case a in b) c ;& d) e; esac", "c | e"},
                              {"a \"b\\\nc\" d\\\ne \"\" $", "a bc de  $"},
                              {"a `b \\`c\\``", "c | b `c` | a `b \\`c\\``"},
                              {"a <<E\n$(b", "$ | b | a"},
                              {"time -v a", "time -v a | a"},
                              {"a {1..3} ~root ~ann", "a 1 3 /root /home/ann"},
                              {"x=a; b ${x:+c} ${x#z}", "b c a"},
                              {"x=a; export x; sh -c 'b $x'", "export x | sh -c b $x | b a"},
                              {"a $(printf '%-3s%%' b)", "printf %-3s%% b | a b%"},
                              {"tmux send-keys 'a b' Enter", "tmux send-keys a b Enter | a b"},
                              {"nix develop -c a b", "nix develop -c a b | a b"},
                              {"docker run x/tool:1 go", "docker run x/tool:1 go | tool go"}};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        CHECK_SAME(commands_of(arena, forms[i][0]), str_from(forms[i][1]));
}

TEST(names_what_does_not_parse)
{
    const char *forms[][2] = {{"for", "a loop has no variable"},
                              {"case a in ) b;; esac", "a case has no pattern"},
                              {"[[ a; b", "`]]` is missing"},
                              {"a >", "a redirection has no target"},
                              {"a )", "something is closed that was not opened"},
                              {"a @(b", "a pattern's parenthesis is not closed"}};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        CHECK_SAME(analyse(arena, forms[i][0]).unparsed, str_from(forms[i][1]));
}

TEST(follows_files_in_other_languages)
{
    const char *forms[][2] = {
        {"python -c 'shutil.move(\"/a\", \"/b\")'", "delete elsewhere /a, write elsewhere /b"},
        {"python -c 'shutil.copy(\"/a\", \"/b\")'", "read elsewhere /a, write elsewhere /b"},
        {"python -c 'os.symlink(\"/a\", \"/b\")'", "read elsewhere /a, write elsewhere /b"},
        {"python -c 'os.chdir(\"/a\"); Path(\"b/c\").parent.open(\"w\")'", "write elsewhere /a/b"},
        {"python -c 'os.remove(os.getenv(\"HOME\") + \"/a\")'", "delete elsewhere /home/dev/a"},
        {"python -c 'for f in Path(\"/a\").iterdir(): f.unlink()'", "delete elsewhere /a/*"},
        {"node -e '/* fs.rmSync(\"/a\") */ fs.appendFileSync(\"/b\")'", "write elsewhere /b"},
        {"node -e 'fs.rmSync(path.join(\"/a\", \"/b\"))'", "delete elsewhere /a/b"}};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        CHECK_SAME(paths_of(arena, forms[i][0]), str_from(forms[i][1]));
}

TEST(follows_the_recipes_of_a_makefile_that_the_call_wrote)
{
    CHECK_STR(
        paths_of(arena, "cat > Makefile <<'E'\nclean:\n\t@rm $(OUT) \\\n\t$(HOME)/a\nE\nmake"),
        "write project /home/dev/project/Makefile, delete elsewhere /home/dev/a");
}
