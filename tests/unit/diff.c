#include "base/text/diff.h"
#include "tests/support/check.h"

enum { MOST_LINES = 24 };

/* Lines of one letter each, from few letters, so that there are many ways to align them. */
static Str random_text(Arena *arena)
{
    Buf text = buf_new(arena);
    size_t letters = 1 + check_random(5);
    for (size_t lines = check_random(MOST_LINES); lines; lines--)
        buf_format(&text, "%c\n", (char)('a' + check_random(letters)));
    return buf_str(&text);
}

static int64_t longest_common(Str a, Str b)
{
    int64_t best[MOST_LINES + 1][MOST_LINES + 1] = {{0}};
    for (size_t i = 1; i <= a.len / 2; i++)
        for (size_t j = 1; j <= b.len / 2; j++) {
            int64_t without = best[i - 1][j] > best[i][j - 1] ? best[i - 1][j] : best[i][j - 1];
            best[i][j] = a.ptr[2 * i - 2] == b.ptr[2 * j - 2] ? best[i - 1][j - 1] + 1 : without;
        }
    return best[a.len / 2][b.len / 2];
}

static Str patched(Arena *arena, Str before, Str hunks)
{
    Buf out = buf_new(arena);
    size_t used = 0;
    for (Str line, number; str_next(&hunks, '\n', &line);) {
        int64_t first = 0;
        if (str_eat(&line, STR("@@ -")) && str_next(&line, ',', &number) &&
            str_to_int(number, &first)) {
            size_t start = first ? 2 * (size_t)(first - 1) : 0;
            buf_add(&out, str_skip(str_take(before, start), used));
            used = start;
            continue;
        }
        if (line.ptr[0] != '+' && CHECK(used < before.len && before.ptr[used] == line.ptr[1]))
            used += 2;
        if (line.ptr[0] != '-')
            buf_format(&out, "%c\n", line.ptr[1]);
    }
    buf_add(&out, str_skip(before, used));
    return buf_str(&out);
}

TEST(the_edit_is_a_shortest_one_and_leads_to_the_new_text)
{
    for (int round = 0; round < 3000; round++) {
        Str before = random_text(arena), after = random_text(arena);
        check_context(arena_format(arena, "%s/\n%s", before.ptr, after.ptr));
        int64_t common = longest_common(before, after);
        DiffCounts counts = diff_count(arena, before, after);
        if (!CHECK_INT(counts.removed, (int64_t)before.len / 2 - common) ||
            !CHECK_INT(counts.added, (int64_t)after.len / 2 - common) ||
            !CHECK_SAME(patched(arena, before, diff_hunks(arena, before, after)), after))
            return;
    }
}

TEST(a_last_line_without_its_line_feed_is_marked)
{
    CHECK_STR(diff_hunks(arena, STR("a\nb"), STR("a\nb\n")),
              "@@ -1,2 +1,2 @@\n a\n-b\n\\ No newline at end of file\n+b\n");
    CHECK_INT(diff_count(arena, STR("a\nb"), STR("a\nb\n")).added, 1);
}

TEST(texts_too_tangled_to_search_are_given_as_replaced)
{
    enum { LINES = 50000 };
    Buf before = buf_new(arena), after = buf_new(arena);
    for (int line = 0; line < LINES; line++) {
        buf_format(&before, "%d\n", line);
        buf_format(&after, "%d\n", LINES - 1 - line);
    }
    CHECK_INT(diff_count(arena, buf_str(&before), buf_str(&after)).added, LINES);
}
