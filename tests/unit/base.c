#include <fcntl.h>
#include <time.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/json/json_string.h"
#include "base/map.h"
#include "base/net/http.h"
#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/lines.h"
#include "base/system/path.h"
#include "base/system/repo.h"
#include "base/system/temporary.h"
#include "base/text/regex.h"
#include "base/text/text.h"
#include "tests/support/check.h"

TEST(timestamps_agree_with_the_c_library)
{
    for (int round = 0; round < 5000; round++) {
        time_t seconds = (time_t)check_random(2000000000) * 3;
        struct tm parts;
        char expected[32];
        strftime(expected, sizeof expected, "%Y-%m-%dT%H:%M:%S.042Z", gmtime_r(&seconds, &parts));
        CHECK_STR(str_from(timestamp_format(seconds * 1000 + 42).text), expected);
        int64_t back = 0;
        CHECK(timestamp_parse(str_from(expected), &back) && back == seconds * 1000 + 42);
    }
}

TEST(zones_and_durations)
{
    int64_t value = 0;
    CHECK(timestamp_parse(STR("1970-01-02T01:00+01:00"), &value) && value == DAY_MS);
    for (Str rest = STR(
                 "1970-01-02t00:00:00z 1970-01-02T01:30:00+0130 1970-01-01T22:00-02 1970-01-02"),
             text;
         str_next(&rest, ' ', &text);)
        CHECK(timestamp_parse(text, &value) && value == DAY_MS);
    for (Str rest =
                 STR("2026-02-29 2026-02-01T 2026-02-01T10:00+1 2026-02-01T10:00+01: 2026-02-01Zx"),
             text;
         str_next(&rest, ' ', &text);)
        CHECK(!timestamp_parse(text, &value));
    CHECK(!duration_parse(STR("6M"), &value));
    CHECK(duration_parse(STR("1D500MS"), &value) && value == DAY_MS + 500);
    CHECK(duration_parse(STR("1h30m"), &value) && value == 90 * MINUTE_MS);
    CHECK(!duration_parse(STR("15"), &value) && !duration_parse(STR("99999999999y"), &value));
}

TEST(paths_fold_and_follow_links)
{
    CHECK_STR(path_resolve(arena, STR("/a/b"), STR("../../../c//./d/")), "/c/d");
    CHECK(path_within(STR("/a/b"), STR("/a")) && !path_within(STR("/ab"), STR("/a")));
    Str folder = path_real(arena, check_folder(arena));
    CHECK(symlink("/nowhere/deep", path_join(arena, folder, STR("link")).ptr) == 0);
    CHECK(symlink("loop", path_join(arena, folder, STR("loop")).ptr) == 0);
    CHECK_STR(path_real(arena, path_join(arena, folder, STR("link/../x"))), "/nowhere/x");
    Str looping = path_join(arena, folder, STR("loop/x"));
    CHECK_SAME(path_real(arena, looping), looping);
}

TEST(lines_keep_their_offsets_past_a_long_one)
{
    Str path = path_join(arena, check_folder(arena), STR("lines"));
    CHECK(file_create(path.ptr, arena_format(arena, "a\n%900000s\n\nend", ""), 0600, SYNC_NONE,
                      NULL));
    int fd = file_open_regular(path.ptr, NULL, NULL);
    LineReader reader = lines_open(fd, 0, LINES_TO_END, 1000);
    Line line;
    CHECK(lines_next(&reader, &line) && str_is(line.text, "a") && line.complete);
    CHECK(lines_next(&reader, &line) && line.too_long && line.next == 900003);
    CHECK(lines_next(&reader, &line) && line.text.len == 0 && !line.too_long);
    CHECK(lines_next(&reader, &line) && str_is(line.text, "end") && !line.complete);
    CHECK(!lines_next(&reader, &line) && reader.failure == 0);
    lines_close(&reader);
    close(fd);
}

TEST(a_fifo_is_refused_without_blocking)
{
    Str path = path_join(arena, check_folder(arena), STR("fifo"));
    Str content;
    CHECK(mkfifo(path.ptr, 0600) == 0 && !file_read(arena, path.ptr, 100, &content, NULL));
}

static Str random_text(Arena *arena, size_t longest)
{
    Buf text = buf_new(arena);
    for (size_t left = check_random(longest); left > 0; left--)
        buf_add_char(&text, "aab\xff"[check_random(4)]);
    return arena_copy(arena, buf_str(&text));
}

TEST(searching_agrees_with_the_c_library)
{
    for (int round = 0; round < 20000; round++) {
        Str text = random_text(arena, 90), needle = random_text(arena, 8);
        const char *found = strstr(text.ptr, needle.ptr);
        CHECK(str_find(text, needle) == (found ? (size_t)(found - text.ptr) : STR_NOT_FOUND));
    }
    CHECK(str_in(STR("sh"), "bash sh") && str_in(STR("bash"), "bash sh"));
    CHECK(!str_in(STR("sh"), "bash shx") && !str_in(STR("a b"), "a b") && !str_in(STR("a\0"), "a"));
}

TEST(an_ending_is_a_whole_word_of_the_list)
{
    CHECK(str_ends_in(STR("apikey"), "token key") && str_ends_in(STR("key"), "key token"));
    CHECK(!str_ends_in(STR("ey"), "key") && !str_ends_in(STR("ke"), "key"));
    CHECK(!str_ends_in(STR(""), "key") && !str_ends_in(STR("key\0"), "key"));
}

TEST(a_plain_run_ends_at_the_first_special_byte_wherever_it_is)
{
    for (int byte = 0; byte < 256; byte++)
        for (size_t at = 0; at < 40; at++) {
            char text[40];
            memset(text, 'a', sizeof text);
            text[at] = (char)byte;
            bool special = byte < ' ' || byte == '"' || byte == '\\';
            Str all = {text, sizeof text};
            CHECK(json_plain_run(all, false) == (special ? at : all.len));
            CHECK(json_plain_run(all, true) == (special || byte > 127 ? at : all.len));
        }
}

TEST(maps_hold_many_keys)
{
    Map map = map_new(arena);
    for (int i = 0; i < 20000; i++)
        map_put(&map, arena_format(arena, "%d", i % 5000))->number++;
    CHECK_INT(map.entries.count, 5000);
    CHECK(map_find(&map, STR("4999"))->number == 4 && !map_find(&map, STR("5000")));
}

TEST(a_runaway_pattern_gives_up)
{
    Regex *regex = regex_compile(arena, STR("^(a+)+$"), REGEX_SEARCH, NULL);
    CHECK_INT(regex_test(regex, STR("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!")), REGEX_GAVE_UP);
    regex = regex_compile(arena, STR("a|ab"), REGEX_WHOLE, NULL);
    CHECK(regex_test(regex, STR("ab")) == REGEX_MATCH && !regex_test(regex, STR("ab\n")));
}

TEST(hostile_text_is_spelled_out)
{
    CHECK_STR(text_visible(arena, STR("a\x1b[2J\xE2\x80\xAE\xFF\r\n")),
              "a\\x1b[2J\\u202e\\xff\\x0d\n");
    CHECK_STR(text_line(arena, STR(" one\n  two three"), 7), "one two…");
    CHECK_STR(text_shell_quote(arena, STR("it's $x")), "'it'\\''s $x'");
}

TEST(sha256_matches_the_standard_vector)
{
    CHECK_STR(str_from(sha256_hex(STR("abc")).text),
              "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(a_url_is_shown_without_its_secrets)
{
    static const char *const cases[][2] = {
        {"https://me:pa@ss@h.example:8/a@b?key=1", "https://h.example:8/a@b"},
        {"https://me:pa/ss@h.example/a", "https://h.example/a"},
        {"https://me:pa#s?s@h.example/a", "https://h.example/a"},
        {"https://h.example?to=a@b.example", "https://h.example"},
        {"http://[::1]/a@b#key", "http://[::1]/a@b"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_STR(http_url_shown(arena, str_from(cases[i][0])), cases[i][1]);
}

#define COMMIT "0123456789abcdef0123456789abcdef01234567"

TEST(head_is_found_among_packed_refs)
{
    Str folder;
    CHECK(temporary_folder(arena, &folder, NULL));
    Str git = path_join(arena, folder, STR(".git"));
    CHECK(folder_make(git.ptr, 0700, NULL));
    CHECK(file_create(path_join(arena, git, STR("HEAD")).ptr, STR("ref: refs/heads/main\n"), 0600,
                      SYNC_NONE, NULL));
    Repo repo = repo_find(arena, folder);
    CHECK_STR(repo_head(arena, &repo), "");
    CHECK(file_create(
        path_join(arena, git, STR("packed-refs")).ptr,
        STR("# pack-refs with: peeled\nffff refs/heads/main2\n" COMMIT " refs/heads/main\n"), 0600,
        SYNC_NONE, NULL));
    CHECK_STR(repo_head(arena, &repo), COMMIT);
}
