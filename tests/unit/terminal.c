#include "base/system/clock.h"
#include "base/text/text.h"
#include "cli/terminal/columns.h"
#include "cli/terminal/words.h"
#include "ledger/excerpt.h"
#include "tests/support/check.h"

TEST(says_numbers_sizes_and_spans)
{
    CHECK_STR(words_number(arena, -123456), "-123,456");
    CHECK_STR(words_count(arena, 1, "entry|entries"), "1 entry");
    CHECK_STR(words_count(arena, 0, "entry|entries"), "0 entries");
    CHECK_STR(words_count(arena, 1200, "call"), "1,200 calls");
    CHECK_STR(words_size(arena, 999), "999 B");
    CHECK_STR(words_size(arena, 999999), "1.0 MB");
    CHECK_STR(words_size(arena, INT64_MAX), "9.2 EB");
    CHECK_STR(words_duration(arena, 125 * MINUTE_MS), "2 h 5 min");
    CHECK_STR(words_age(arena, clock_now_ms() - 3 * DAY_MS), "3 days ago");
    CHECK_STR(words_age(arena, clock_now_ms() + 2 * HOUR_MS), "in 2 h");
    CHECK_STR(words_path(arena, STR("/p/src/a.c"), STR("/p")), "src/a.c");
    CHECK_STR(words_path(arena, STR("/pp/a.c"), STR("/p")), "/pp/a.c");
}

TEST(measures_wide_and_combining_characters)
{
    CHECK_INT(columns_of(STR("a日e\u0301😀")), 6);
    CHECK_STR(columns_fit(arena, STR("日本語"), 6), "日本語");
    CHECK_STR(columns_fit(arena, STR("日本語"), 4), "日…");
    CHECK_STR(columns_fit_end(arena, STR("src/日本.c"), 7), "…日本.c");
}

TEST(fitted_text_never_exceeds_its_room)
{
    static const uint32_t codes[] = {'a', 0xE9, 0x301, 0x65E5, 0x1F600};
    for (int round = 0; round < 2000; round++) {
        Buf text = buf_new(arena);
        for (size_t i = check_random(12); i > 0; i--)
            utf8_encode(&text, codes[check_random(COUNT_OF(codes))]);
        size_t room = check_random(14);
        check_context(buf_str(&text));
        CHECK(columns_of(columns_fit(arena, buf_str(&text), room)) <= room);
        CHECK(columns_of(columns_fit_end(arena, buf_str(&text), room)) <= room);
    }
}

TEST(excerpts_drop_only_what_says_nothing)
{
    Json shell = JSON_LITERAL("{\"stdout\":\"a\\n\",\"stderr\":\"b\",\"interrupted\":false}");
    Json other = JSON_LITERAL("{\"success\":false,\"oldString\":\"x\",\"ids\":[1,2]}");
    CHECK_STR(excerpt_output(arena, STR("Bash"), shell), "a\nb");
    CHECK_STR(excerpt_output(arena, STR("mcp__a__b"), other),
              "success: false\noldString: x\nids: 1\nids: 2");
    CHECK_STR(excerpt_output(arena, STR("Edit"), other), "success: false\nids: 1\nids: 2");
    CHECK_STR(excerpt_value(arena, JSON_LITERAL("[[[[[[[[[\"deep\"]]]]]]]]]")), "[\"deep\"]");
}

TEST(a_subject_is_the_main_argument_of_a_known_tool)
{
    Json input = JSON_LITERAL("{\"description\":\"d\",\"command\":\"ls\",\"n\":1}");
    CHECK_STR(excerpt_subject(arena, STR("Bash"), input), "ls");
    CHECK_STR(excerpt_subject(arena, STR("mcp__a__b"), input), "description=d command=ls n=1");
}
