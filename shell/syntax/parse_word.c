/* Words: quoting, and the expansions inside them. */
#include "base/text/buf.h"
#include "shell/syntax/parser.h"

typedef struct {
    Parser *parser;
    WordNode *word;
    WordPart **tail;
} Builder;

static void take_piece(Builder *builder, bool quoted);

static Builder begin_word(Parser *parser)
{
    WordNode *word = parser_new(parser, sizeof *word);
    word->source.ptr = parser->at;
    return (Builder){parser, word, &word->parts};
}

static WordNode *end_word(Builder *builder)
{
    builder->word->source = str_between(builder->word->source.ptr, builder->parser->at);
    return builder->word;
}

static WordPart *add_part(Builder *builder, PartKind kind, bool quoted, Str text)
{
    WordPart *part = parser_new(builder->parser, sizeof *part);
    *part = (WordPart){.kind = kind, .quoted = quoted, .text = text, .source = text};
    *builder->tail = part;
    builder->tail = &part->next;
    return part;
}

static void take_text(Builder *builder, size_t length, bool quoted)
{
    Str text = str_take(parser_rest(builder->parser), length);
    builder->parser->at += text.len;
    add_part(builder, PART_TEXT, quoted, text);
}

WordNode *parser_text_word(Parser *parser, Str text)
{
    Builder builder = begin_word(parser);
    add_part(&builder, PART_TEXT, true, text);
    builder.word->source = text;
    return builder.word;
}

static void expect(Parser *parser, Str closer, const char *problem)
{
    if (!parser_eat(parser, closer))
        parser_fail(parser, problem);
}

static void take_single_quotes(Builder *builder)
{
    builder->parser->at++;
    take_text(builder, str_find_char(parser_rest(builder->parser), '\''), true);
    expect(builder->parser, STR("'"), "a single quote is not closed");
}

static void take_ansi_quotes(Builder *builder)
{
    Parser *parser = builder->parser;
    const char *start = parser->at += 2;
    while (!parser_done(parser) && *parser->at != '\'')
        parser->at += *parser->at == '\\' && parser->at + 1 < parser->end ? 2 : 1;
    Str text = tree_unescape(parser->arena, str_between(start, parser->at));
    add_part(builder, PART_TEXT, true, str_take(text, str_find_char(text, '\0')));
    expect(parser, STR("'"), "a single quote is not closed");
}

/* One step through double quotes, or through a here-document, where a quote is plain text. */
static void take_quoted_piece(Builder *builder, bool document)
{
    Parser *parser = builder->parser;
    char c = *parser->at, next = parser_peek(parser, 1);
    if (c == '$' || c == '`') {
        take_piece(builder, true);
    } else if (c == '\\' && next == '\n') {
        parser->at += 2;
    } else if (c == '\\' &&
               (next == '$' || next == '`' || next == '\\' || (next == '"' && !document))) {
        parser->at++;
        take_text(builder, 1, true);
    } else {
        const char *end = parser->at + 1;
        while (end < parser->end && *end != '$' && *end != '`' && *end != '\\' &&
               (document || *end != '"'))
            end++;
        take_text(builder, (size_t)(end - parser->at), true);
    }
}

static void take_double_quotes(Builder *builder)
{
    Parser *parser = builder->parser;
    parser->at++;
    if (parser_peek(parser, 0) == '"')
        take_text(builder, 0, true);
    while (!parser_done(parser) && *parser->at != '"')
        take_quoted_piece(builder, false);
    expect(parser, STR("\""), "a double quote is not closed");
}

static void take_backquotes(Builder *builder, bool quoted)
{
    Parser *parser = builder->parser;
    const char *start = parser->at++;
    Buf text = buf_new(parser->arena);
    while (!parser_done(parser) && *parser->at != '`') {
        char next = parser_peek(parser, 1);
        if (*parser->at == '\\' &&
            (next == '`' || next == '\\' || next == '$' || (quoted && next == '"')))
            parser->at++;
        buf_add_char(&text, *parser->at++);
    }
    expect(parser, STR("`"), "a backquote is not closed");
    WordPart *part = add_part(builder, PART_COMMAND, quoted, buf_str(&text));
    part->source = str_between(start, parser->at);
    Parser inner = parser_within(parser, part->text);
    part->body = parse_list(&inner);
    if (inner.problem.len > 0 || !parser_done(&inner))
        part->kind = PART_BROKEN;
    parser_return(parser, &inner);
}

/* $( ), <( ), >( ) or zsh's =( ). A here-document opened before it waits for a line outside. */
static void take_substitution(Builder *builder, PartKind kind, bool quoted)
{
    Parser *parser = builder->parser, outside = *parser;
    WordPart *part = add_part(builder, kind, quoted, str_take(parser_rest(parser), 1));
    parser->at = parser_done(parser) ? parser->end : parser->at + 2;
    parser->pending = (Parser){0}.pending;
    parser->substitutions++;
    part->body = parse_list(parser);
    parser->substitutions--;
    for (size_t i = 0; i < parser->pending.count; i++)
        *LIST_PUSH(parser->arena, &outside.pending) = parser->pending.items[i];
    parser->pending = outside.pending;
    expect(parser, STR(")"), "a substitution is not closed");
    part->source = str_between(outside.at, parser->at);
}

/* Takes pieces up to the `close` that matches an `open` already passed, and leaves it. */
static void take_until(Builder *builder, char open, char close, bool quoted)
{
    Parser *parser = builder->parser;
    if (!parser_descend(parser))
        return;
    for (size_t depth = 0; !parser_done(parser) && (*parser->at != close || depth > 0);) {
        char c = *parser->at;
        depth += (size_t)(open && c == open) - (size_t)(c == close);
        if (c == open || c == close || is_delimiter(c))
            take_text(builder, 1, quoted);
        else
            take_piece(builder, quoted);
    }
    parser->depth--;
}

static WordNode *word_until(Parser *parser, char open, char close, bool quoted)
{
    Builder builder = begin_word(parser);
    take_until(&builder, open, close, quoted);
    return end_word(&builder);
}

/* Whether the "((" here is closed by "))", and not by two separate parentheses. */
static bool closes_as_arithmetic(Parser *parser)
{
    size_t depth = 0;
    for (const char *at = parser->at + 2; at < parser->end && parser->lookahead > 0; at++) {
        parser->lookahead--;
        if (*at == '(')
            depth++;
        else if (*at == ')' && depth-- == 0)
            return at + 1 < parser->end && at[1] == ')';
    }
    return false;
}

WordNode *parse_arithmetic(Parser *parser)
{
    if (!str_starts(parser_rest(parser), STR("((")) || !closes_as_arithmetic(parser))
        return NULL;
    parser->at += 2;
    WordNode *word = word_until(parser, '(', ')', true);
    expect(parser, STR("))"), "an arithmetic expression is not closed");
    return word;
}

static size_t parameter_length(Str text, bool braced)
{
    size_t length = tree_name_length(text);
    if (length > 0 || text.len == 0)
        return length;
    while (braced && length < text.len && is_digit(text.ptr[length]))
        length++;
    return length > 0 ? length : (size_t)str_has_char(STR("0123456789@*#?$!-"), text.ptr[0]);
}

static void take_braced_parameter(Parser *parser, WordPart *part)
{
    char first = parser_peek(parser, 0);
    bool indirect = (first == '#' || first == '!') && parser_peek(parser, 1) != '}';
    Str named = str_skip(parser_rest(parser), 1);
    named = str_take(named, parameter_length(named, true));
    if (first == '!' && named.len && parser_peek(parser, named.len + 1) == '}') {
        part->text = named;
        part->operation = STR("!");
        parser->at += named.len + 2;
        return;
    }
    part->text =
        str_take(parser_rest(parser), indirect ? 0 : parameter_length(parser_rest(parser), true));
    parser->at += part->text.len;
    size_t length = 1;
    if (parser_peek(parser, 0) == '[') {
        while (is_name_char(parser_peek(parser, length)) ||
               str_has_char(STR("@*"), parser_peek(parser, length)))
            length++;
        if (parser_peek(parser, length) == ']') {
            part->subscript = (Str){parser->at + 1, length - 1};
            parser->at += length + 1;
        }
    }
    Str operations = STR(":- := :? :+ - = ? + ## # %% % // / ,,"), each;
    while (part->operation.len == 0 && str_next(&operations, ' ', &each))
        if (parser_eat(parser, each))
            part->operation = each;
    if (parser_peek(parser, 0) != '}')
        part->words = word_until(parser, '\0', '}', part->quoted);
    expect(parser, STR("}"), "a ${ is not closed");
}

static void take_dollar(Builder *builder, bool quoted)
{
    Parser *parser = builder->parser;
    const char *start = parser->at++;
    Str name = str_take(parser_rest(parser), parameter_length(parser_rest(parser), false));
    WordNode *sum = parse_arithmetic(parser);
    if (!sum && parser_peek(parser, 0) == '(') {
        parser->at = start;
        take_substitution(builder, PART_COMMAND, quoted);
        return;
    }
    WordPart *part = add_part(builder, sum ? PART_ARITHMETIC : PART_PARAMETER, quoted, name);
    if (sum)
        part->words = sum;
    else if (parser_eat(parser, STR("{")))
        take_braced_parameter(parser, part);
    else if (name.len > 0 && !parser_done(parser))
        parser->at += name.len;
    else
        *part = (WordPart){.kind = PART_TEXT, .quoted = quoted, .text = STR("$")};
    part->source = str_between(start, parser->at);
}

static bool is_plain(char c)
{
    return is_alnum(c) || (!is_delimiter(c) && c != '\'' && c != '"' && c != '\\' && c != '$' &&
                           c != '`' && c != '}');
}

static void take_piece(Builder *builder, bool quoted)
{
    Parser *parser = builder->parser;
    char c = *parser->at, next = parser_peek(parser, 1);
    if (c == '\'') {
        take_single_quotes(builder);
    } else if (c == '"' || (c == '$' && next == '"' && !quoted)) {
        parser->at += c == '$';
        take_double_quotes(builder);
    } else if (c == '$' && next == '\'' && !quoted) {
        take_ansi_quotes(builder);
    } else if (c == '$') {
        take_dollar(builder, quoted);
    } else if (c == '`') {
        take_backquotes(builder, quoted);
    } else if (c == '\\' && next == '\n') {
        parser->at += 2;
    } else if (c == '\\') {
        parser->at += parser->at + 1 < parser->end;
        take_text(builder, 1, true);
    } else {
        size_t length = 1;
        while (parser->at + length < parser->end && is_plain(parser->at[length]))
            length++;
        take_text(builder, length, quoted);
    }
}

static void take_array(Builder *builder)
{
    Parser *parser = builder->parser;
    const char *start = parser->at++;
    WordPart *part = add_part(builder, PART_ARRAY, false, STR(""));
    if (!parser_descend(parser))
        return;
    for (WordNode **tail = &part->words;; tail = &(*tail)->next) {
        do
            parser_skip_blanks(parser);
        while (parser_eat(parser, STR("\n")));
        *tail = parse_word(parser);
        if (!*tail)
            break;
    }
    parser->depth--;
    expect(parser, STR(")"), "an array is not closed");
    part->source = str_between(start, parser->at);
}

static void take_group(Builder *builder)
{
    take_text(builder, 1, false);
    take_until(builder, '(', ')', false);
    if (parser_done(builder->parser))
        parser_fail(builder->parser, "a pattern's parenthesis is not closed");
    take_text(builder, 1, false);
}

/* A "(" that belongs to the word: an array, an extended glob, or zsh's glob qualifier. */
static bool take_parenthesis(Builder *builder)
{
    Str before = str_between(builder->word->source.ptr, builder->parser->at);
    if (before.len == 0)
        return false;
    Str tail = str_skip(before, before.len > 64 ? before.len - 64 : 0);
    char last = before.ptr[before.len - 1];
    if (last == '=' && tree_assignment_length(before) == before.len)
        take_array(builder);
    else if (str_has_char(STR("?*+@!"), last) || str_has_char(tail, '*'))
        take_group(builder);
    else
        return false;
    return true;
}

WordNode *parse_word(Parser *parser)
{
    char first = parser_peek(parser, 0);
    bool substitutes =
        (first == '<' || first == '>' || first == '=') && parser_peek(parser, 1) == '(';
    if (parser_done(parser) || (is_delimiter(first) && !substitutes))
        return NULL;
    Builder builder = begin_word(parser);
    if (substitutes)
        take_substitution(&builder, PART_PROCESS, false);
    while (!parser_done(parser)) {
        char c = *parser->at;
        if ((c == '<' || c == '>') && parser_peek(parser, 1) == '(')
            take_substitution(&builder, PART_PROCESS, false);
        else if (!is_delimiter(c))
            take_piece(&builder, false);
        else if (c != '(' || !take_parenthesis(&builder))
            break;
    }
    return end_word(&builder);
}

WordNode *parse_regex_word(Parser *parser)
{
    Builder builder = begin_word(parser);
    while (!parser_done(parser) && !is_space(*parser->at) && *parser->at != ')') {
        if (*parser->at == '(')
            take_group(&builder);
        else
            take_piece(&builder, false);
    }
    return end_word(&builder);
}

WordNode *parse_document(Parser *parser)
{
    Builder builder = begin_word(parser);
    while (!parser_done(parser)) {
        Builder before = builder;
        Str rest = parser_rest(parser);
        take_quoted_piece(&builder, true);
        if (parser->problem.len > 0)
            add_part(&before, PART_BROKEN, true, rest);
    }
    return end_word(&builder);
}
