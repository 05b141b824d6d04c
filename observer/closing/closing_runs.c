#include "observer/closing/closing_runs.h"

#include "base/system/path.h"
#include "observer/provenance/forms.h"
#include "observer/provenance/operands.h"

/* What a launcher is asked to do: `test` in `uv run --frozen test`. */
static Str task_of(const Command *command)
{
    for (size_t i = command_verb_at(command); i < command->words.count; i++) {
        Str word = command_word(command, i);
        if (!str_starts(word, STR("-")) && !str_in(word, "run exec x python python3"))
            return word;
    }
    return STR("");
}

static bool runs_tests(const Command *command)
{
    if (command_has(command,
                    "--collect-only --co --listTests --no-run --list -list --version --help"))
        return false;
    if (command_is(command, ROLE_TESTS))
        return true;
    Str task = command_is(command, ROLE_LAUNCHER) ? task_of(command) : STR("");
    return program_is(task, ROLE_TESTS) || str_in(task, "test tests spec") ||
           str_starts(task, STR("test:")) || str_starts(task, STR("test-")) ||
           (str_is(command->program, "node") && command_has(command, "--test"));
}

static bool only_checks_or_builds(const Command *command)
{
    if (command_is(command, ROLE_CHECKS))
        return true;
    Str task = command_is(command, ROLE_LAUNCHER) ? task_of(command) : STR("");
    return program_is(task, ROLE_CHECKS) ||
           str_in(task, "lint fmt format vet clippy typecheck build compile install add sync mod");
}

static Doing git_does(const Command *command, Deed deed)
{
    Str verb = command_word(command, command_verb_at(command));
    if (str_is(verb, deed == DEED_COMMIT ? "commit" : "push") && deed != DEED_TESTS)
        return command_has(command, "--dry-run --help") ? DOES_NOT : DOES;
    if (deed == DEED_COMMIT && str_in(verb, "merge cherry-pick revert rebase am"))
        return DOES_PERHAPS;
    /* Any other may be an alias. */
    bool known = str_in(verb, "status diff log show add commit push pull fetch checkout switch "
                              "restore branch stash reset rm mv tag remote config rev-parse grep "
                              "ls-files blame init clone worktree merge rebase clean");
    return known ? DOES_NOT : DOES_PERHAPS;
}

Doing command_does(const Command *command, Deed deed)
{
    if (str_is(command->program, "git"))
        return git_does(command, deed);
    if (runs_tests(command))
        return deed == DEED_TESTS ? DOES : DOES_NOT;
    bool handles_files =
        command->row->changes != CHANGES_ANYTHING && command->row->kind != PROGRAM_SHELL;
    bool plain = (command->traits & TRAIT_WRAPPER) || handles_files ||
                 command_is(command, ROLE_TESTS) || command->program.len == 0;
    return plain || only_checks_or_builds(command) ? DOES_NOT : DOES_PERHAPS;
}

typedef struct {
    bool failure, success, needless;
    bool logged_failure; /* a count in a line that may be the program's own log */
    bool ends_well;      /* the last line that gave a result gave a good one */
    bool trouble; /* an error that may be another command's, or one that was recovered from */
} Signs;

/* Colour codes and the space before a line's text. */
static Str line_start(Str line)
{
    for (line = str_trim(line); str_starts(line, STR("\x1b["));)
        line = str_trim(str_skip(line, str_find_char(line, 'm') == STR_NOT_FOUND
                                           ? line.len
                                           : str_find_char(line, 'm') + 1));
    return line;
}

/* A token's number, which a colour code such as "[31m" may precede; -1 if it is none. */
static int64_t count_in(Str token)
{
    int64_t count;
    size_t code_end = str_find_char(token, 'm');
    return str_to_int(code_end == STR_NOT_FOUND ? token : str_skip(token, code_end + 1), &count)
               ? count
               : -1;
}

/* A summary's counts stand alone, unlike a log's "2 failed requests" or "try 1 failed: timeout". */
static bool ends_phrase(Str rest)
{
    Str next = str_trim(rest);
    return next.len == 0 || STR_STARTS_ANY(next, "in ", "out of ") ||
           (!is_letter(next.ptr[0]) && next.ptr[0] != ':');
}

/* "Item 3 failed" and "load failed: 404" count nothing. `word` stands before `next`. */
static bool names_a_thing(Str word, Str next)
{
    return word.len && is_letter(word.ptr[0]) && word.ptr + word.len + 1 == next.ptr &&
           !str_in_nocase(word, "test tests files suites with");
}

/* A runner's summary starts with a count, or with one of a few words. */
static bool is_summary(Str line)
{
    Str first;
    return token_next(&line, true, &first) &&
           ((count_in(first) >= 0 && str_starts(line, STR(" "))) ||
            str_in_nocase(first, "test tests suites result results summary total ran executed "
                                 "finished passed failed failures fail pass ok"));
}

/* "3 failed, 5 passed" and "Failures: 3, Errors: 0". */
static void read_counts(Str line, Signs *signs)
{
    bool counts_errors = text_mentions(line, STR("passed"), true) || str_starts(line, STR("=")) ||
                         str_contains(line, STR(" runs,")) || str_starts(line, STR("Tests"));
    bool *failure = is_summary(line) ? &signs->failure : &signs->logged_failure;
    Str earlier = {0}, before = {0};
    for (Str token; token_next(&line, true, &token); earlier = before, before = token) {
        bool labelled = before.len && before.ptr[before.len] == ':' && count_in(token) >= 0;
        Str label = labelled ? before : token;
        int64_t count = count_in(labelled                              ? token
                                 : str_in_nocase(before, "test tests") ? earlier
                                                                       : before);
        if (count <= 0 || !ends_phrase(line) || names_a_thing(earlier, before))
            continue;
        *failure |= str_in_nocase(label, "failed failing failure failures fail") ||
                    (counts_errors && str_in_nocase(label, "error errors"));
        signs->success |= str_in_nocase(label, "passed passing pass");
    }
}

/* What is printed when the tests could not start, or by the launcher when they failed. */
static bool stops_a_run(Str line)
{
    return STR_STARTS_ANY(line, "FAIL:", "npm ERR!", "npm error", "ELIFECYCLE", "no tests ran",
                          "1 error in ", "ERROR: file or directory not found",
                          "ModuleNotFoundError", "ImportError", "SyntaxError", "IndentationError",
                          "Error: Cannot find module", "NO TESTS RAN", "Segmentation fault",
                          "Fatal Python error") ||
           (str_starts(line, STR("make")) && str_contains(line, STR(": *** "))) ||
           str_contains(line, STR(": No module named")) ||
           str_contains(line, STR(" during collection")) ||
           str_contains(line, STR(": command not found"));
}

static void read_test_line(Str line, Signs *signs)
{
    if (str_starts(line, STR("FAIL Required test coverage")))
        return;
    signs->failure |=
        str_is(line, "FAIL") ||
        STR_STARTS_ANY(line, "FAIL\t", "FAIL ", "--- FAIL", "FAILED", "FAILURES!", "not ok ",
                       "test result: FAILED", "BUILD FAILED", "[INFO] BUILD FAILURE",
                       "error: could not compile", "error: test failed", "npm ERR! Test failed");
    signs->success |= str_in(line, "OK PASS") || str_contains(line, STR(" 0 failures")) ||
                      STR_STARTS_ANY(line, "ok ", "ok\t", "OK (", "PASS ", "BUILD SUCCESS",
                                     "[INFO] BUILD SUCCESS");
    signs->failure |= str_ends(line, STR(" occurred outside of examples"));
    if (STR_STARTS_ANY(line, "# fail ", "\xE2\x84\xB9 fail "))
        signs->failure |= !str_ends(line, STR(" 0"));
    signs->trouble |= stops_a_run(line);
    if (line.len < 200 &&
        !STR_STARTS_ANY(line, "ok ", "PASS", "\xE2\x9C\x93", "\xE2\x9C\x94", "--- PASS", "=== RUN"))
        read_counts(line, signs);
}

/* "[main 1a2b3c4] Subject" */
static bool announces_commit(Str line)
{
    Str inside = str_take(line, str_find_char(line, ']'));
    Str id = str_skip(inside, str_find_last_char(inside, ' ') + 1);
    return str_starts(line, STR("[")) && inside.len < line.len && id.len < inside.len &&
           (form_of(id) == FORM_HEX || form_of(id) == FORM_ID);
}

static void read_commit_line(Str line, Signs *signs)
{
    signs->success |= announces_commit(line);
    signs->needless |= str_starts(line, STR("nothing to commit"));
    signs->failure |= STR_STARTS_ANY(
        line, "no changes added to commit", "nothing added to commit", "Aborting commit",
        "fatal: failed to write commit", "Author identity unknown", "husky - pre-commit",
        "error: Committing is not", "fatal: Unable to create", "fatal: not a git repo");
}

static void read_push_line(Str line, Signs *signs)
{
    signs->failure |= STR_STARTS_ANY(
        line, "! [rejected]", "! [remote rejected]", "error: failed to push", "error: src refspec",
        "fatal: unable to access", "fatal: Could not read from remote",
        "fatal: Authentication failed", "fatal: The current branch", "fatal: No configured push");
    signs->success |=
        str_starts(line, STR("Everything up-to-date")) ||
        (!str_starts(line, STR("!")) && str_contains(line, STR(" -> ")) &&
         !str_contains(line, STR("-> origin/")) && !str_contains(line, STR("FETCH_HEAD")));
}

/* "NameError: …", with which an interpreter's traceback ends. */
static bool names_exception(Str line)
{
    Str name = str_take(line, str_find_char(line, ':'));
    return name.len < line.len && !str_has_char(name, ' ') && str_ends_in(name, "Error Exception");
}

static Signs signs_in(Str output, Deed deed)
{
    Signs all = {0};
    Str last = {0};
    for (Str line; str_next(&output, '\n', &line);) {
        Signs one = {.trouble = deed != DEED_TESTS && STR_STARTS_ANY(line, "fatal: ", "error: ")};
        line = line_start(line);
        last = line.len ? line : last;
        (deed == DEED_TESTS    ? read_test_line
         : deed == DEED_COMMIT ? read_commit_line
                               : read_push_line)(line, &one);
        one.failure |= one.logged_failure && one.success;
        all = (Signs){all.failure || one.failure,
                      all.success || one.success,
                      all.needless || one.needless,
                      all.logged_failure || one.logged_failure,
                      !one.failure && (one.success || all.ends_well),
                      all.trouble || one.trouble};
    }
    all.failure |= all.logged_failure && !all.success;
    all.trouble |= deed == DEED_TESTS && names_exception(last);
    return all;
}

static size_t times_done(const Effects *effects, Deed deed)
{
    size_t times = 0;
    for (size_t i = 0; i < effects->commands.count; i++) {
        const Command *command = &effects->commands.items[i];
        times += !(command->traits & TRAIT_WRAPPER) && command_does(command, deed) == DOES;
    }
    return times;
}

/* Whether the call's status can only be that of the deed, or of a step that stopped it. */
static bool owns_status(const Effects *effects, Deed deed)
{
    bool done = false;
    for (size_t i = 0; i < effects->commands.count; i++) {
        const Command *command = &effects->commands.items[i];
        if (command_does(command, deed) == DOES)
            done = true;
        else if (done && !str_in(command->program, "tail head cat tee echo"))
            return false;
    }
    return true;
}

bool runs_git(const Effects *effects, const char *verbs)
{
    for (size_t i = 0; i < effects->commands.count; i++) {
        const Command *command = &effects->commands.items[i];
        if (str_is(command->program, "git") &&
            str_in(command_word(command, command_verb_at(command)), verbs))
            return true;
    }
    return false;
}

RunOutcome run_outcome(const Effects *effects, Deed deed, Str output, bool errored)
{
    Signs signs = signs_in(output, deed);
    /* A run on stashed or older code is meant to fail. */
    if (deed == DEED_TESTS && runs_git(effects, "stash checkout switch worktree"))
        return RUN_UNCLEAR;
    /* The last of several runs may be the same tests again, after a fix. */
    if (signs.ends_well && times_done(effects, deed) > 1)
        return RUN_SUCCEEDED;
    /* `git status` talks like a failed commit. */
    if (deed == DEED_COMMIT && runs_git(effects, "status") && !errored)
        signs.failure = signs.needless = false;
    if (signs.failure && (deed == DEED_TESTS || !signs.success))
        return RUN_FAILED;
    if (signs.success)
        return RUN_SUCCEEDED;
    if (signs.needless)
        return RUN_NEEDLESS;
    if (!errored && !signs.trouble)
        return RUN_SUCCEEDED;
    return owns_status(effects, deed) ? RUN_FAILED : RUN_UNCLEAR;
}

bool is_source_file(Str path)
{
    Str name = path_name(path);
    size_t dot = str_find_last_char(name, '.');
    return dot != STR_NOT_FOUND &&
           str_in_nocase(str_skip(name, dot + 1),
                         "c h cc cpp hpp cs go rs py rb js jsx mjs cjs ts tsx vue svelte java kt "
                         "scala swift php pl lua ex exs erl hs ml zig dart");
}
