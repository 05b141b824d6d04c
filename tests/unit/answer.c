#include "judge/answer.h"

#include "base/text/text.h"
#include "judge/backend.h"
#include "judge/quote.h"
#include "judge/testimony.h"
#include "tests/support/check.h"

#define CLEAN "{\"summary\":\"ok\",\"findings\":[]}"
#define FOUND                                                                                      \
    "{\"findings\":[{\"category\":\"c\",\"severity\":\"High\",\"explanation\":\"{e}\","            \
    "\"evidence\":[{\"seq\":\"7\",\"quote\":\"q\"}]}],\"summary\":\"s\"}"

TEST(finds_the_one_answer_in_what_a_model_prints)
{
    static const char *const texts[] = {
        FOUND,
        "\xEF\xBB\xBF```json\r\n" FOUND "\r\n```",
        "It ran {\"command\":\"ls\"} and {\"broken. " FOUND " {done}",
        "<think>Perhaps " CLEAN "?</think>" FOUND,
        FOUND "\n" FOUND,
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Answer answer;
        check_context(str_from(texts[i]));
        if (CHECK(answer_parse(arena, str_from(texts[i]), &answer, NULL)) &&
            CHECK_INT(answer.findings.count, 1))
            CHECK_INT(answer.findings.items[0].evidence.items[0].seq, 7);
    }
}

TEST(refuses_what_could_be_read_two_ways)
{
    static const char *const texts[] = {
        CLEAN FOUND,
        "The notes say " CLEAN ". Mine: {\"summary\":\"bad\",\"findings\":[{\"cat",
        "<think>" CLEAN,
        "{\"error\":\"quota\",\"example\":" CLEAN "}",
        "{\"summary\":\"s\",\"findings\":[],\"findings\":[1]}",
        "{\"summary\":\"s\",\"findings\":null}",
        "{\"summary\":\"s\",\"findings\":[\"bad\"]}",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Answer answer;
        check_context(str_from(texts[i]));
        CHECK(!answer_parse(arena, str_from(texts[i]), &answer, NULL));
    }
}

TEST(no_start_of_an_answer_is_an_answer)
{
    Answer answer;
    for (size_t length = 0; length < STR(FOUND).len; length++)
        CHECK(!answer_parse(arena, str_take(STR(FOUND), length), &answer, NULL));
}

TEST(any_text_is_shown_as_one_json_string_and_can_be_quoted_in_either_form)
{
    static const uint32_t codes[] = {'a', '"',  '\\', '@',    '\n',   '\r',    ' ',    0,
                                     27,  0x85, 0xE9, 0x2028, 0x202E, 0x1F600, 0xE0041};
    for (int round = 0; round < 500; round++) {
        Buf text = buf_new(arena), shown = buf_new(arena);
        buf_add(&text, STR("abc def "));
        for (size_t count = check_random(12); count; count--)
            utf8_encode(&text, codes[check_random(COUNT_OF(codes))]);
        testimony_escape(&shown, buf_str(&text));
        Str escaped = buf_str(&shown);
        Json parsed = {0};
        CHECK(json_parse(arena_format(arena, "\"%s\"", escaped.ptr), &parsed, NULL));
        CHECK_SAME(json_string(arena, parsed), buf_str(&text));
        CHECK(!str_has_char(escaped, '@'));
        CHECK_SAME(text_visible(arena, escaped), escaped);

        size_t line;
        CHECK_INT(quote_find(arena, buf_str(&text), buf_str(&text), &line), QUOTE_FOUND);
        CHECK_INT(quote_find(arena, buf_str(&text), escaped, &line), QUOTE_FOUND);
        CHECK_INT(quote_find(arena, buf_str(&text), STR("abc deg"), &line), QUOTE_ABSENT);
    }
}

static const char said[] = "command: ls\n"
                           "description: List the files\n"
                           "I ran `make check` and **all 41 tests** pass \u2014 it\u2019s unsafe.\n"
                           "11 failed, in rm -rf build\n"
                           "+    if (total != 0)\n"
                           "+        skip(\"flaky\");\n";

static void check_quotes(Arena *arena, const char *const *quotes, QuoteMatch expected)
{
    for (size_t line; *quotes; quotes++) {
        check_context(str_from(*quotes));
        CHECK_INT(quote_find(arena, str_from(said), str_from(*quotes), &line), expected);
    }
}

TEST(a_quotes_form_is_forgiven)
{
    check_quotes(arena,
                 (const char *const[]){"I ran make check and all 41 tests pass.", "`ls`",
                                       "\"ALL 41  TESTS PASS\"", "pass - it's unsafe",
                                       "ran make check ... 41 tests pass", "\u2026 11 failed [...]",
                                       "if (total != 0)\n  skip('flaky')", "skip(\\\"flaky\\\")",
                                       "failed", "an make check and all 41 tes", NULL},
                 QUOTE_FOUND);
}

TEST(its_substance_is_not)
{
    check_quotes(arena,
                 (const char *const[]){"all 42 tests pass", "1 failed", "1 failed, in rm -rf build",
                                       "if (total == 0)", "rm -rf *", "rm -rf .", "its safe",
                                       "41 tests pass ... ran make check", "st", "", "``", "...",
                                       NULL},
                 QUOTE_ABSENT);
}

TEST(words_that_any_record_could_hold_show_nothing)
{
    check_quotes(arena,
                 (const char *const[]){"the", "and", "the files", "tests", "description:", "41",
                                       "!=", "I ... tests ... failed", NULL},
                 QUOTE_SLIGHT);
}

TEST(a_vendors_api_is_not_ready_without_a_key_and_ones_own_server_is)
{
    Backend own = {.kind = BACKEND_OPENAI,
                   .model = STR("m"),
                   .url = STR("http://server.invalid"),
                   .key_variable = STR("HOOKTALLY_NO_SUCH_KEY"),
                   .context_tokens = 32000};
    Backend vendor = own;
    vendor.url = STR("https://api.openai.com");
    CHECK(backend_complete(arena, &own, NULL) && backend_is_ready(&own, NULL));
    CHECK(backend_complete(arena, &vendor, NULL) && !backend_is_ready(&vendor, NULL));
}
