#include "cli/setup/line_diff.h"

#include "base/text/diff.h"
#include "base/text/text.h"
#include "cli/terminal/terminal.h"

static Style style_of(Str line)
{
    switch (line.ptr[0]) {
    case '+': return STYLE_GOOD;
    case '-': return STYLE_BAD;
    case '@': return STYLE_NAME;
    default: return STYLE_PLAIN;
    }
}

void line_diff_print_hunks(Arena *arena, Str before, Str after)
{
    Str hunks = diff_hunks(arena, before, after);
    for (Str line; str_next(&hunks, '\n', &line);) {
        bool is_crlf = str_ends(line, STR("\r"));
        print_styled(style_of(line), "%s%s\n",
                     text_visible(arena, str_take(line, line.len - is_crlf)).ptr,
                     is_crlf ? "\r" : "");
    }
}

void line_diff_print(Arena *arena, Str path, Str before, Str after)
{
    const char *name = text_visible(arena, path).ptr;
    print_styled(STYLE_BOLD, "--- %s\n+++ %s\n", name, name);
    line_diff_print_hunks(arena, before, after);
}
