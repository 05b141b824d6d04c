/* The grammar: one function for each level. */
#include "shell/syntax/parser.h"

#define CLOSING_WORDS "then elif else fi do done esac }"

static Node *parse_command(Parser *parser);

static Node *new_node(Parser *parser, NodeKind kind)
{
    Node *node = parser_new(parser, sizeof *node);
    node->kind = kind;
    return node;
}

/* The next word as it is spelled, if it is short enough to be a reserved one. */
static Str next_keyword(Parser *parser)
{
    parser_skip_blanks(parser);
    Str word = str_take(parser_rest(parser), sizeof "function");
    for (size_t i = 0; i < word.len; i++)
        if (is_delimiter(word.ptr[i]))
            word.len = i;
    return word;
}

static bool eat_keyword(Parser *parser, const char *keyword)
{
    Str word = next_keyword(parser);
    return str_is(word, keyword) && parser_eat(parser, word);
}

static bool eat_sign(Parser *parser, Str sign)
{
    parser_skip_blanks(parser);
    return parser_eat(parser, sign);
}

static void expect_keyword(Parser *parser, const char *keyword)
{
    if (!eat_keyword(parser, keyword) && parser->problem.len == 0)
        parser_fail(parser, arena_format(parser->arena, "`%s` is missing", keyword).ptr);
}

static void skip_lines(Parser *parser)
{
    while (eat_sign(parser, STR("\n")))
        parse_pending_texts(parser);
}

static WordNode *next_word(Parser *parser)
{
    parser_skip_blanks(parser);
    return parse_word(parser);
}

static WordNode *parse_words(Parser *parser)
{
    WordNode *first = next_word(parser);
    for (WordNode *word = first; word; word = word->next)
        word->next = next_word(parser);
    return first;
}

static Node *parse_body(Parser *parser)
{
    Node *list = parse_list(parser);
    if (!list->children)
        parser_fail(parser, "a command is missing");
    return list;
}

static Node *parse_body_until(Parser *parser, const char *closer)
{
    Node *list = parse_body(parser);
    expect_keyword(parser, closer);
    return list;
}

static Node *parse_if(Parser *parser)
{
    Node *node = new_node(parser, NODE_CHOICE), **tail = &node->children;
    do {
        Node *condition = *tail = parse_body_until(parser, "then");
        condition->next = parse_body(parser);
        tail = &condition->next->next;
    } while (eat_keyword(parser, "elif"));
    if (eat_keyword(parser, "else"))
        *tail = parse_body(parser);
    expect_keyword(parser, "fi");
    return node;
}

static Node *parse_loop_body(Parser *parser)
{
    eat_sign(parser, STR(";"));
    skip_lines(parser);
    if (eat_keyword(parser, "{"))
        return parse_body_until(parser, "}");
    expect_keyword(parser, "do");
    return parse_body_until(parser, "done");
}

static Node *parse_while(Parser *parser)
{
    Node *node = new_node(parser, NODE_WHILE);
    node->children = parse_body(parser);
    node->children->next = parse_loop_body(parser);
    return node;
}

/* zsh: for name (words) command */
static Node *parse_short_for(Parser *parser, Node *node)
{
    node->words = parse_words(parser);
    if (!eat_sign(parser, STR(")")))
        parser_fail(parser, "`)` is missing");
    bool long_body = str_is(next_keyword(parser), "do") || parser_peek(parser, 0) == ';' ||
                     parser_peek(parser, 0) == '\n';
    if (parser_descend(parser)) {
        node->children = long_body ? parse_loop_body(parser) : parse_command(parser);
        parser->depth--;
    }
    return node;
}

static Node *parse_for(Parser *parser)
{
    Node *node = new_node(parser, NODE_FOR);
    parser_skip_blanks(parser);
    node->words = parse_arithmetic(parser);
    if (!node->words) {
        const WordNode *name = parse_word(parser);
        if (!name)
            parser_fail(parser, "a loop has no variable");
        node->name = name ? name->source : STR("");
        if (eat_sign(parser, STR("(")))
            return parse_short_for(parser, node);
        skip_lines(parser);
        node->over_arguments = !eat_keyword(parser, "in");
        node->words = node->over_arguments ? NULL : parse_words(parser);
    }
    node->children = parse_loop_body(parser);
    return node;
}

static WordNode **parse_patterns(Parser *parser, WordNode **tail)
{
    eat_sign(parser, STR("("));
    do {
        *tail = next_word(parser);
        if (*tail)
            tail = &(*tail)->next;
        else
            parser_fail(parser, "a case has no pattern");
    } while (eat_sign(parser, STR("|")));
    if (!eat_sign(parser, STR(")")))
        parser_fail(parser, "`)` is missing");
    return tail;
}

static Node *parse_case(Parser *parser)
{
    Node *node = new_node(parser, NODE_CHOICE), **tail = &node->children;
    node->words = next_word(parser);
    WordNode **patterns = node->words ? &node->words->next : &node->words;
    skip_lines(parser);
    expect_keyword(parser, "in");
    for (skip_lines(parser); !parser_done(parser) && !str_is(next_keyword(parser), "esac");
         skip_lines(parser)) {
        patterns = parse_patterns(parser, patterns);
        *tail = parse_list(parser);
        tail = &(*tail)->next;
        if (!eat_sign(parser, STR(";;&")) && !eat_sign(parser, STR(";;")) &&
            !eat_sign(parser, STR(";&")))
            break;
    }
    expect_keyword(parser, "esac");
    return node;
}

static Node *parse_test(Parser *parser)
{
    Node *node = new_node(parser, NODE_TEST);
    WordNode **tail = &node->words;
    bool regex_next = false;
    for (skip_lines(parser); !parser_done(parser) && !str_is(next_keyword(parser), "]]");
         skip_lines(parser)) {
        *tail = regex_next ? parse_regex_word(parser) : parse_word(parser);
        regex_next = *tail && str_is((*tail)->source, "=~");
        if (*tail)
            tail = &(*tail)->next;
        else if (*parser->at++ == ';')
            parser_fail(parser, "`]]` is missing");
    }
    expect_keyword(parser, "]]");
    return node;
}

static Node *parse_function_body(Parser *parser, const WordNode *name)
{
    Node *node = new_node(parser, NODE_FUNCTION);
    node->name = name ? name->source : STR("");
    if (eat_sign(parser, STR("(")) && !eat_sign(parser, STR(")")))
        parser_fail(parser, "a `(` stands where it means nothing");
    skip_lines(parser);
    if (parser_descend(parser)) {
        node->children = parse_command(parser);
        parser->depth--;
    }
    return node;
}

static Node *parse_parentheses(Parser *parser)
{
    WordNode *sum = parse_arithmetic(parser);
    Node *node = new_node(parser, sum ? NODE_TEST : NODE_SUBSHELL);
    node->words = sum;
    if (!sum && parser_eat(parser, STR("("))) {
        node->children = parse_body(parser);
        if (!eat_sign(parser, STR(")")))
            parser_fail(parser, "`)` is missing");
    }
    return node;
}

/* NULL if a simple command starts here. */
static Node *parse_compound(Parser *parser)
{
    Str word = next_keyword(parser);
    if (parser_peek(parser, 0) == '(')
        return parse_parentheses(parser);
    if (!str_in(word, "{ if while until for select case [[ function"))
        return NULL;
    parser->at += word.len;
    if (str_is(word, "{")) {
        Node *group = parse_body_until(parser, "}");
        group->braced = true;
        return group;
    }
    if (str_is(word, "if"))
        return parse_if(parser);
    if (str_in(word, "while until"))
        return parse_while(parser);
    if (str_in(word, "for select"))
        return parse_for(parser);
    if (str_is(word, "case"))
        return parse_case(parser);
    return str_is(word, "[[") ? parse_test(parser) : parse_function_body(parser, next_word(parser));
}

static Redirect **parse_redirects(Parser *parser, Redirect **tail)
{
    for (;; tail = &(*tail)->next) {
        parser_skip_blanks(parser);
        *tail = parse_redirect(parser);
        if (!*tail)
            return tail;
    }
}

static Node *parse_simple(Parser *parser)
{
    Node *node = new_node(parser, NODE_SIMPLE);
    WordNode **assignments = &node->assignments, **words = &node->words;
    for (Redirect **redirects = &node->redirects;;) {
        redirects = parse_redirects(parser, redirects);
        WordNode *word = parse_word(parser);
        if (!word)
            break;
        WordNode ***tail =
            !node->words && tree_assignment_length(word->source) ? &assignments : &words;
        **tail = word;
        *tail = &word->next;
    }
    if (node->words && !node->words->next && !node->assignments && parser_peek(parser, 0) == '(')
        return parse_function_body(parser, node->words);
    if (!node->words && !node->assignments && !node->redirects)
        parser_fail(parser, "a command is missing");
    return node;
}

static Node *parse_command(Parser *parser)
{
    if (str_in(next_keyword(parser), CLOSING_WORDS))
        parser_fail(parser, "a command is missing");
    Node *node = parse_compound(parser);
    if (!node)
        return parse_simple(parser);
    parse_redirects(parser, &node->redirects);
    return node;
}

/* A coprocess has a name only before a group. */
static void skip_coprocess_name(Parser *parser)
{
    parser_skip_blanks(parser);
    size_t length = tree_name_length(parser_rest(parser));
    if (str_starts(str_skip(parser_rest(parser), length), STR(" {")) &&
        is_space(parser_peek(parser, length + 2)))
        parser->at += length;
}

/* `time` with an option other than -p is the program of that name. */
static bool eat_pipeline_prefix(Parser *parser)
{
    const char *start = parser->at;
    Str word = next_keyword(parser);
    if (!str_in(word, "! time coproc") || str_starts(parser_rest(parser), STR("!(")))
        return false;
    parser->at += word.len;
    if (str_is(word, "coproc"))
        skip_coprocess_name(parser);
    eat_keyword(parser, "-p");
    if (!parser_done(parser) && !str_has_char(STR("-;\n"), *parser->at))
        return true;
    parser->at = start;
    return false;
}

static bool eat_pipe(Parser *parser)
{
    parser_skip_blanks(parser);
    return parser_peek(parser, 1) != '|' &&
           (parser_eat(parser, STR("|&")) || parser_eat(parser, STR("|")));
}

static Node *parse_pipeline(Parser *parser)
{
    while (eat_pipeline_prefix(parser))
        continue;
    Node *first = parse_command(parser);
    for (Node *last = first; eat_pipe(parser); last = last->next) {
        skip_lines(parser);
        last->next = parse_command(parser);
    }
    if (!first->next)
        return first;
    Node *pipeline = new_node(parser, NODE_PIPELINE);
    pipeline->children = first;
    return pipeline;
}

static Node *parse_and_or(Parser *parser)
{
    Node *first = parse_pipeline(parser);
    for (Node *last = first;; last = last->next) {
        Joint joint = eat_sign(parser, STR("&&"))   ? JOINT_AND
                      : eat_sign(parser, STR("||")) ? JOINT_OR
                                                    : JOINT_ALWAYS;
        if (joint == JOINT_ALWAYS)
            break;
        skip_lines(parser);
        last->next = parse_pipeline(parser);
        last->next->joint = joint;
    }
    if (!first->next)
        return first;
    Node *list = new_node(parser, NODE_LIST);
    list->children = first;
    return list;
}

static bool at_case_end(const Parser *parser)
{
    return parser_peek(parser, 0) == ';' &&
           (parser_peek(parser, 1) == ';' || parser_peek(parser, 1) == '&');
}

static bool at_list_end(Parser *parser)
{
    return str_in(next_keyword(parser), CLOSING_WORDS) || parser_done(parser) ||
           *parser->at == ')' || at_case_end(parser);
}

/* The commands up to the end of a line, or of the list. Returns the new tail. */
static Node **parse_line(Parser *parser, Node **tail)
{
    while (!at_list_end(parser) && *parser->at != '\n') {
        Node *node = *tail = parse_and_or(parser);
        tail = &node->next;
        node->background = eat_sign(parser, STR("&|")) || eat_sign(parser, STR("&!")) ||
                           eat_sign(parser, STR("&"));
        if (!node->background && !at_list_end(parser) && *parser->at != '\n' &&
            !parser_eat(parser, STR(";")))
            parser_fail(parser, "a word or `(` stands where it means nothing");
    }
    return tail;
}

Node *parse_list(Parser *parser)
{
    Node *list = new_node(parser, NODE_LIST), **tail = &list->children;
    if (!parser_descend(parser))
        return list;
    for (skip_lines(parser); !at_list_end(parser); skip_lines(parser))
        tail = parse_line(parser, tail);
    parser->depth--;
    return list;
}

Tree tree_parse(Arena *arena, Str text, int depth)
{
    Parser start = {.arena = arena, .depth = depth, .lookahead = text.len * 8 + 4096};
    Parser parser = parser_within(&start, text.len ? text : STR(""));
    Tree tree = {.root = new_node(&parser, NODE_LIST)};
    Node **tail = &tree.root->children;
    for (skip_lines(&parser); !parser_done(&parser); skip_lines(&parser)) {
        Str line = parser_rest(&parser);
        Node **after = parse_line(&parser, tail);
        if (!parser_done(&parser) && *parser.at != '\n')
            parser_fail(&parser, "something is closed that was not opened");
        if (parser.problem.len > 0) {
            *tail = NULL;
            tree.rest = line;
        }
        tail = after;
    }
    tree.problem = parser.problem;
    tree.past_limit = parser.past_limit;
    return tree;
}
