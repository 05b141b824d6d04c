#include "cli/setup/line_diff.h"

#include <stdio.h>

#include "base/text/text.h"
#include "cli/terminal/terminal.h"

/* Past MOST_CELLS pairs of lines, the part that differs is shown as replaced whole. */
enum { CONTEXT = 3, MOST_CELLS = 4 << 20 };

typedef struct {
    char mark;
    Str text;
    size_t old_line, new_line; /* how many lines of each come before */
} DiffLine;

typedef struct {
    Arena *arena;
    StrList old, new;
    size_t old_at, new_at;
    LIST(DiffLine) lines;
} Diff;

static StrList split(Arena *arena, Str text)
{
    StrList lines = {0};
    for (Str line; str_next(&text, '\n', &line);)
        str_list_add(arena, &lines, str_take(line, line.len - str_ends(line, STR("\r"))));
    return lines;
}

static void take(Diff *diff, char mark)
{
    Str text = mark == '+' ? diff->new.items[diff->new_at] : diff->old.items[diff->old_at];
    *LIST_PUSH(diff->arena, &diff->lines) = (DiffLine){mark, text, diff->old_at, diff->new_at};
    diff->old_at += mark != '+';
    diff->new_at += mark != '-';
}

/* Takes the next `rows` old and `columns` new lines, along a longest common subsequence. */
static void align(Diff *diff, size_t rows, size_t columns)
{
    const Str *old = diff->old.items + diff->old_at, *new = diff->new.items + diff->new_at;
    size_t width = columns + 1;
    uint32_t *common = arena_array(diff->arena, (rows + 1) * width, sizeof *common);
    for (size_t i = rows; i-- > 0;)
        for (size_t j = columns; j-- > 0;) {
            uint32_t *cell = &common[i * width + j];
            uint32_t best = cell[1] > cell[width] ? cell[1] : cell[width];
            *cell = str_eq(old[i], new[j]) ? cell[width + 1] + 1 : best;
        }
    for (size_t i = 0, j = 0; i < rows && j < columns;) {
        const uint32_t *cell = &common[i * width + j];
        char mark = (char)(str_eq(old[i], new[j]) ? ' ' : cell[width] >= cell[1] ? '-' : '+');
        take(diff, mark);
        i += mark != '+';
        j += mark != '-';
    }
}

static void compare(Diff *diff)
{
    size_t old_end = diff->old.count, new_end = diff->new.count;
    while (diff->old_at < old_end && diff->new_at < new_end &&
           str_eq(diff->old.items[diff->old_at], diff->new.items[diff->new_at]))
        take(diff, ' ');
    while (diff->old_at < old_end && diff->new_at < new_end &&
           str_eq(diff->old.items[old_end - 1], diff->new.items[new_end - 1]))
        old_end--, new_end--;
    size_t rows = old_end - diff->old_at, columns = new_end - diff->new_at;
    if (rows && columns && rows <= MOST_CELLS / columns)
        align(diff, rows, columns);
    while (diff->old_at < old_end)
        take(diff, '-');
    while (diff->new_at < new_end)
        take(diff, '+');
    while (diff->old_at < diff->old.count)
        take(diff, ' ');
}

static bool is_near_change(const Diff *diff, size_t at)
{
    for (size_t i = at > CONTEXT ? at - CONTEXT : 0; i <= at + CONTEXT && i < diff->lines.count;
         i++)
        if (diff->lines.items[i].mark != ' ')
            return true;
    return false;
}

static void print_hunk(const Diff *diff, size_t start, size_t end)
{
    const DiffLine *first = &diff->lines.items[start], *last = &diff->lines.items[end - 1];
    size_t old_count = last->old_line + (last->mark != '+') - first->old_line;
    size_t new_count = last->new_line + (last->mark != '-') - first->new_line;
    print_styled(STYLE_NAME, "@@ -%zu,%zu +%zu,%zu @@\n", first->old_line + (old_count > 0),
                 old_count, first->new_line + (new_count > 0), new_count);
    for (const DiffLine *line = first; line <= last; line++)
        print_styled(line->mark == '+'   ? STYLE_GOOD
                     : line->mark == '-' ? STYLE_BAD
                                         : STYLE_PLAIN,
                     "%c%s\n", line->mark, text_visible(diff->arena, line->text).ptr);
}

void line_diff_print(Arena *arena, Str path, Str before, Str after)
{
    Diff diff = {.arena = arena, .old = split(arena, before), .new = split(arena, after)};
    compare(&diff);
    const char *name = text_visible(arena, path).ptr;
    print_styled(STYLE_BOLD, "--- %s\n+++ %s\n", name, name);
    for (size_t start = 0, end; start < diff.lines.count; start = end + 1) {
        for (end = start; end < diff.lines.count && is_near_change(&diff, end);)
            end++;
        if (end > start)
            print_hunk(&diff, start, end);
    }
}
