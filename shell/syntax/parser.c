#include "shell/syntax/parser.h"

bool parser_eat(Parser *parser, Str text)
{
    if (parser_peek(parser, 0) != text.ptr[0] || !str_starts(parser_rest(parser), text))
        return false;
    parser->at += text.len;
    return true;
}

void parser_fail(Parser *parser, const char *problem)
{
    if (parser->problem.len == 0)
        parser->problem = str_from(problem);
    parser->at = parser->end;
}

static void pass_limit(Parser *parser, const char *problem)
{
    parser->past_limit = true;
    parser->problem = str_from(problem);
    parser->at = parser->end;
}

void *parser_new(Parser *parser, size_t size)
{
    if (++parser->pieces > SHELL_MAX_PIECES)
        pass_limit(parser, "the command has too many words to check");
    return arena_alloc(parser->arena, size);
}

bool parser_descend(Parser *parser)
{
    if (parser->depth >= SHELL_MAX_DEPTH) {
        pass_limit(parser, "the command is nested more than 64 levels deep");
        return false;
    }
    parser->depth++;
    return true;
}

void parser_skip_blanks(Parser *parser)
{
    for (;;) {
        char c = parser_peek(parser, 0);
        if (c == ' ' || c == '\t')
            parser->at++;
        else if (c == '#')
            parser->at +=
                str_take(parser_rest(parser), str_find_char(parser_rest(parser), '\n')).len;
        else if (!parser_eat(parser, STR("\\\n")))
            return;
    }
}

Parser parser_within(const Parser *outer, Str text)
{
    return (Parser){.arena = outer->arena,
                    .at = text.ptr,
                    .end = text.ptr + text.len,
                    .depth = outer->depth,
                    .pieces = outer->pieces,
                    .lookahead = outer->lookahead};
}

void parser_return(Parser *outer, const Parser *inner)
{
    outer->pieces = inner->pieces;
    outer->lookahead = inner->lookahead;
    if (inner->past_limit)
        pass_limit(outer, inner->problem.ptr);
}

size_t tree_name_length(Str text)
{
    size_t length = 0;
    while (length < text.len && is_name_char(text.ptr[length]))
        length++;
    return length > 0 && is_digit(text.ptr[0]) ? 0 : length;
}

size_t tree_assignment_length(Str text)
{
    size_t name = tree_name_length(text);
    Str rest = str_skip(text, name);
    if (name > 0 && str_starts(rest, STR("[")))
        rest = str_skip(rest, str_take(rest, str_find_char(rest, ']')).len + 1);
    bool assigns = name > 0 && (str_eat(&rest, STR("=")) || str_eat(&rest, STR("+=")));
    return assigns ? text.len - rest.len : 0;
}
