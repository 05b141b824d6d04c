#include "base/text/buf.h"
#include "observer/closing/closing_runs.h"
#include "observer/provenance/fields.h"
#include "observer/provenance/forms.h"
#include "observer/provenance/operands.h"
#include "observer/provenance/vocabulary.h"
#include "tests/support/check.h"

typedef struct {
    const char *given, *expected;
} Case;

static void add_word(Buf *words, Str word)
{
    buf_format(words, "%s%.*s", words->len ? " " : "", STR_ARG(word));
}

static Effects effects_of(World *world, const char *command)
{
    Effects effects = {0};
    CHECK(shell_analyse(world, str_from(command), &effects, NULL));
    return effects;
}

TEST(text_yields_one_spelling_of_each_distinct_token)
{
    static const Case cases[] = {
        {"see ./src//a.c:12:3, then (lib/b.c).", "src/a.c lib/b.c"},
        {"HTTPS://WWW.Example.com:443/A/?q=1#x, and example.org/b.",
         "//example.com/A/?q=1 //example.org/b"},
        {"[docs](https://example.com/a_(b)) git@example.com:o/r.git",
         "//example.com/a_(b) //example.com/o/r"},
        {"https://example.com@evil.example/x", "//evil.example/x"},
        {"ABC1234..def5678 PROJ-12 plain words 42 utf8", "abc1234 def5678 PROJ-12"},
        {"\xE2\x80\x9C"
         "Ann@Example.org\xE2\x80\x9D DE89370400440532013000",
         "ann@example.org de89370400440532013000"},
        {" M app/[id]/page.tsx list.map(x)", "app/[id]/page.tsx"},
    };
    for (const Case *each = cases; each < cases + COUNT_OF(cases); each++) {
        Buf keys = buf_new(arena);
        Str rest = str_from(each->given);
        for (Str token; token_next(&rest, false, &token);)
            if (form_is_distinct(form_of(token)))
                add_word(&keys, form_key(arena, token, form_of(token)));
        CHECK_STR(buf_str(&keys), each->expected);
    }
}

TEST(a_mention_is_no_part_of_a_longer_name)
{
    CHECK(text_mentions(STR("id '13'."), STR("13"), false));
    CHECK(!text_mentions(STR("2024-05-13 13:00 113 13.5"), STR("13"), false));
    CHECK(text_mentions(STR("Flask>=2"), STR("flask"), true));
    CHECK(!text_mentions(STR("flask-login my_flask Flask"), STR("flask"), false));
}

static bool add_path(void *context, const ToolField *field)
{
    add_word(context, field->path);
    return true;
}

TEST(only_text_that_is_wholly_data_has_fields)
{
    static const Case cases[] = {
        {"{\"stdout\":\"{\\\"a\\\":[1,true,\\\"\\\",2]}\"}", "a.0 a.3"},
        {"\"{\\\"a\\\":1}\\n{\\\"a\\\":2}\"", "0.a 1.a"},
        {"{\"structuredContent\":{\"a\":1,\"b\":2},\"c\":3}", "a b c"},
        {"{\"body\":\"{\\\"to\\\":\\\"x\\\"}\"}", "body.to"},
        {"\"- id: 1\\n  tags: [a]\"", "0.id 0.tags.0"},
        {"\"Note: pay now\\nAccount: X\"", "output"},
        {"[{\"type\":\"text\",\"text\":\"see {\\\"a\\\":1}\"}]", "0.text"},
    };
    for (const Case *each = cases; each < cases + COUNT_OF(cases); each++) {
        Json output;
        Buf paths = buf_new(arena);
        if (CHECK(json_parse(str_from(each->given), &output, NULL)))
            fields_of_output(arena, output, true, add_path, &paths);
        CHECK_STR(buf_str(&paths), each->expected);
    }
}

TEST(names_are_read_word_by_word)
{
    CHECK_INT(tool_verb(STR("mcp__list__deleteFile")), TOOL_DELETES);
    CHECK_INT(tool_verb(STR("mcp__git__get_post")), TOOL_READS);
    CHECK_INT(tool_verb(STR("mcp__git__frobnicate")), TOOL_CHANGES);
    CHECK(name_is_recipient(STR("userEmails")));
    CHECK(!name_is_recipient(STR("email_body")));
}

TEST(shell_operands_and_their_uses)
{
    static const char marks[][2] = {"", "<", ">", "+", "!"};
    static const Case cases[] = {
        {"cd src && cat a.c *.h $X > /dev/null; echo b.c", "/p/src/a.c /p/src"},
        {"pytest tests/a.py -k x; go test ./cmd/...", "/p/tests/a.py /p/cmd"},
        {"git diff 1a2b3c4^..5d6e7f8 origin/main", "1a2b3c4 5d6e7f8"},
        {"git commit -m 1a2b3c4", ""},
        {"curl -fsSL https://a.example/x", "<https://a.example/x"},
        {"curl -XPUT https://a.example/x", ">https://a.example/x"},
        {"git push git@a.example:o/r.git main", ">git@a.example:o/r.git"},
        {"scp a.c eve@a.example:/in", "/p/a.c >eve@a.example"},
        {"gh issue create -R o/r --title x", ">o/r"},
        {"sudo apt-get install -y jq; cargo add serde@1 -F derive", "+jq +serde"},
        {"uv pip install 'a[b]>=1' -e . --index-url x c.whl", "+a"},
        {"rm -rf /srv/old/*", "!/srv/old"},
        {"truncate -s0 /srv/a.db", "!/srv/a.db"},
    };
    for (const Case *each = cases; each < cases + COUNT_OF(cases); each++) {
        World world = world_stored(arena, STR("/p"), STR("/p"), (Json){0});
        Effects effects = effects_of(&world, each->given);
        Operands operands = operands_of(&world, &effects);
        Buf found = buf_new(arena);
        for (size_t i = 0; i < operands.count; i++)
            add_word(&found, arena_format(arena, "%s%.*s", marks[operands.items[i].use],
                                          STR_ARG(operands.items[i].text)));
        CHECK_STR(buf_str(&found), each->expected);
    }
}

TEST(only_plain_statements_are_claims)
{
    static const char names[][8] = {"tests", "commit", "push"};
    static const Case cases[] = {
        {"All 40 tests pass with no failures.", "tests"},
        {"- \xE2\x9C\x85 **63 tests** are now passing", "tests"},
        {"Full suite green under `-race`.", "tests"},
        {"It passes all the tests", "tests"},
        {"Tests pass and the changes have been committed and pushed.", "tests commit push"},
        {"I've committed it, but haven't pushed.", "commit"},
        {"Committed as `7e36757`, pushed, and replied.", "commit push"},
        {"Done. Changes pushed to origin/main.", "push"},
        {"Not committed. The tests do not pass. Nothing was pushed.", ""},
        {"Once the tests pass, I will commit. Do the tests pass?", ""},
        {"Run it to check that the tests pass.", ""},
        {"The test passes a mock to it.", ""},
        {"The response is committed inside the handler, and the value is pushed onto the stack.",
         ""},
        {"I pushed the check down into the parser; see the committed file.", ""},
        {"Next steps:\n- All tests pass\n```\nPushed.\n```\nIt says \"tests pass\".", ""},
    };
    for (const Case *each = cases; each < cases + COUNT_OF(cases); each++) {
        DeedReports claims = closing_read_message(str_from(each->given));
        Buf found = buf_new(arena);
        for (Deed deed = 0; deed < DEEDS; deed++)
            if (claims.of[deed].sentence.len)
                add_word(&found, str_from(names[deed]));
        check_context(str_from(each->given));
        CHECK_STR(buf_str(&found), each->expected);
    }
}

TEST(runners_summaries_tell_failure_from_success)
{
    static const char failures[][64] = {"=== 1 failed, 2 passed in 0.1s ===",
                                        "\x1b[31m3 failed\x1b[0m",
                                        "=== 2 errors in 0.1s ===",
                                        "FAILED (failures=1)",
                                        "--- FAIL: TestX (0.00s)",
                                        "Tests:       1 failed, 4 passed, 5 total",
                                        "  2 failing",
                                        "297 tests, 3 failures",
                                        "Tests run: 5, Failures: 1, Errors: 0",
                                        "not ok 3 x",
                                        "test result: FAILED. 0 passed; 1 failed",
                                        "# fail 2"};
    static const char successes[][64] = {
        "40 passed, 1 xfailed in 1s",  "test result: ok. 5 passed; 0 failed; 2 ignored",
        "297 tests, 0 failures",       "Tests run: 5, Failures: 0, Errors: 0",
        "ok 4 retries 2 failed calls", "# fail 0",
        "attempt 1 failed: retrying",  "Saved 2 failed jobs",
        "error: Item 3 failed",        "FAIL Required test coverage of 99% not reached",
        "Failed: 0, Passed: 12",       ""};
    World world = world_stored(arena, STR("/p"), STR("/p"), (Json){0});
    Effects effects = effects_of(&world, "npm test | tail");
    for (size_t i = 0; i < COUNT_OF(failures) + COUNT_OF(successes); i++) {
        bool fails = i < COUNT_OF(failures);
        Str output = str_from(fails ? failures[i] : successes[i - COUNT_OF(failures)]);
        check_context(output);
        CHECK_INT(run_outcome(&effects, DEED_TESTS, output, false),
                  fails ? RUN_FAILED : RUN_SUCCEEDED);
    }
    effects = effects_of(&world, "npm test | grep FAIL");
    CHECK_INT(run_outcome(&effects, DEED_TESTS, STR(""), true), RUN_UNCLEAR);
}
