/* Text that does not parse may still run, in another shell or up to the error. Nobody can say what
 * in it is quoted, so it is cut at every operator, once with the quotes dropped and once with them
 * as cuts too, and each piece is taken for a command. */
#include "shell/walk/walk.h"

static Str with_replaced(Arena *arena, Str text, Str characters, Str replacement)
{
    Buf out = buf_new(arena);
    for (size_t i = 0; i < text.len; i++)
        buf_add(&out, str_has_char(characters, text.ptr[i]) ? replacement : (Str){&text.ptr[i], 1});
    return buf_str(&out);
}

static Str without_keywords(Str piece)
{
    for (;;) {
        Str rest = str_trim(piece), word = {0};
        if (!str_next(&rest, ' ', &word) ||
            !str_in(word, "if then elif else fi while until do done esac { } ! [[ in"))
            return piece;
        piece = rest;
    }
}

static bool walk_piece(ShellWalk *walk, Str piece)
{
    Tree tree = tree_parse(walk->arena, without_keywords(piece), walk->depth);
    if (tree.problem.len == 0)
        walk_node(walk, tree.root, stream_unknown(0));
    return tree.problem.len == 0;
}

static void walk_pieces(ShellWalk *walk, Str text)
{
    for (Str piece; walk_spend(walk, 1) && str_next(&text, '\n', &piece);) {
        if (walk_piece(walk, piece))
            continue;
        Str smaller = with_replaced(walk->arena, piece, STR("|<>{}"), STR("\n"));
        while (str_next(&smaller, '\n', &piece))
            walk_piece(walk, piece);
    }
}

void walk_roughly(ShellWalk *walk, Str text, Str problem)
{
    if (!walk_descend(walk))
        return;
    text = with_replaced(walk->arena, text, STR(";&()`#"), STR("\n"));
    text = with_replaced(walk->arena, text, STR("\\"), STR(""));
    Str unquoted = with_replaced(walk->arena, text, STR("'\""), STR(""));
    walk_pieces(walk, unquoted);
    /* No shell runs what follows a quote that is never closed. */
    if (unquoted.len < text.len && !str_ends(problem, STR("quote is not closed")))
        walk_pieces(walk, with_replaced(walk->arena, text, STR("'\""), STR("\n")));
    walk->depth--;
}
