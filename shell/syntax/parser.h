/* What the grammar (parse.c), the words (parse_word.c) and the redirections share.
 *
 * After the first problem the parser stands at the end of the text, so every loop stops and no
 * function needs to check its callee's result. */
#ifndef SHELL_SYNTAX_PARSER_H
#define SHELL_SYNTAX_PARSER_H

#include "shell/syntax/tree.h"

typedef struct {
    Redirect *redirect;
    Str delimiter;
    bool quoted, strip_tabs;
} PendingText;

typedef struct {
    Arena *arena;
    const char *at, *end;
    int depth;
    int substitutions; /* open $( ) */
    size_t pieces;
    size_t lookahead; /* bytes that may still be scanned twice */
    LIST(PendingText) pending;
    Str problem;
    bool past_limit;
} Parser;

static inline char parser_peek(const Parser *parser, size_t ahead)
{
    return (size_t)(parser->end - parser->at) > ahead ? parser->at[ahead] : '\0';
}
static inline bool parser_done(const Parser *parser)
{
    return parser->at >= parser->end;
}
static inline Str parser_rest(const Parser *parser)
{
    return str_between(parser->at, parser->end);
}
/* Whether an unquoted `c` ends a word. */
static inline bool is_delimiter(char c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == ';' || c == '&' || c == '|' || c == '<' ||
           c == '>' || c == '(' || c == ')';
}

bool parser_eat(Parser *parser, Str text);
void parser_fail(Parser *parser, const char *problem);
/* Zeroed memory for one piece of the tree. */
void *parser_new(Parser *parser, size_t size);
/* Goes one level deeper; false at the limit. The caller lowers `depth` again. */
bool parser_descend(Parser *parser);
/* Skips blanks, joined lines and a comment, but no line end. */
void parser_skip_blanks(Parser *parser);
/* A parser for text that a shell reads only when it runs, whose syntax errors stay its own. */
Parser parser_within(const Parser *outer, Str text);
void parser_return(Parser *outer, const Parser *inner);

/* Commands up to a closing word, a ")" or the end. */
Node *parse_list(Parser *parser);
/* NULL if no word starts here. */
WordNode *parse_word(Parser *parser);
/* The right side of =~, in which ( ) and | are text. */
WordNode *parse_regex_word(Parser *parser);
/* All the rest, as the body of an unquoted here-document. */
WordNode *parse_document(Parser *parser);
/* (( ... )), or NULL with nothing consumed if the parentheses are subshells. */
WordNode *parse_arithmetic(Parser *parser);
WordNode *parser_text_word(Parser *parser, Str text);

/* NULL if no redirection starts here. */
Redirect *parse_redirect(Parser *parser);
/* Reads the bodies of the here-documents that the line just ended has opened. */
void parse_pending_texts(Parser *parser);

#endif
