/* Redirections and here-documents. */
#include "base/text/buf.h"
#include "shell/syntax/parser.h"

/* The length of the 2 in 2>x, or of the {name} in {name}>x. */
static size_t descriptor_length(const Parser *parser)
{
    size_t length = 0;
    if (parser_peek(parser, 0) == '{') {
        length = tree_name_length(str_skip(parser_rest(parser), 1));
        return length > 0 && parser_peek(parser, length + 1) == '}' ? length + 2 : 0;
    }
    while (is_digit(parser_peek(parser, length)))
        length++;
    return length;
}

static Str take_operator(Parser *parser)
{
    Str operators = STR("<<< <<- << <> <& < &>> &> >>| >> >| >& >"), each;
    while (str_next(&operators, ' ', &each))
        if (parser_eat(parser, each))
            break;
    if (str_ends(each, STR(">")) && parser_peek(parser, 0) == '!' && parser_peek(parser, 1) == ' ')
        parser->at++; /* zsh's >! */
    return each;
}

static RedirectKind kind_of(Str sign, Str target)
{
    if (str_starts(sign, STR("<<")))
        return REDIRECT_TEXT;
    bool names_descriptor = target.len > 0 && (is_digit(target.ptr[0]) || target.ptr[0] == '-');
    if (str_is(sign, "<&") || (str_is(sign, ">&") && names_descriptor))
        return REDIRECT_COPY;
    if (str_is(sign, "<"))
        return REDIRECT_READ;
    return str_in(sign, ">> >>| &>> <>") ? REDIRECT_APPEND : REDIRECT_WRITE;
}

static void await_text(Parser *parser, Redirect *redirect, bool strip_tabs)
{
    PendingText pending = {.redirect = redirect, .strip_tabs = strip_tabs};
    Buf delimiter = buf_new(parser->arena);
    for (const WordPart *part = redirect->target->parts; part; part = part->next) {
        buf_add(&delimiter, part->kind == PART_TEXT ? part->text : part->source);
        pending.quoted |= part->quoted;
    }
    pending.delimiter = buf_str(&delimiter);
    redirect->target = parser_text_word(parser, STR(""));
    *LIST_PUSH(parser->arena, &parser->pending) = pending;
}

Redirect *parse_redirect(Parser *parser)
{
    Str descriptor = str_take(parser_rest(parser), descriptor_length(parser));
    char first = parser_peek(parser, descriptor.len),
         second = parser_peek(parser, descriptor.len + 1);
    bool both_outputs = descriptor.len == 0 && first == '&' && second == '>';
    if (!both_outputs && ((first != '<' && first != '>') || second == '('))
        return NULL;
    parser->at += descriptor.len;
    Str sign = take_operator(parser);
    parser_skip_blanks(parser);
    Redirect *redirect = parser_new(parser, sizeof *redirect);
    redirect->target = parse_word(parser);
    if (!redirect->target) {
        parser_fail(parser, "a redirection has no target");
        return NULL;
    }
    redirect->kind = kind_of(sign, redirect->target->source);
    redirect->standard = descriptor.len == 0 || str_is(descriptor, first == '<' ? "0" : "1");
    if (str_in(sign, "<< <<-"))
        await_text(parser, redirect, sign.len == 3);
    return redirect;
}

/* Like bash, lets the end of the text, or the ")" of a substitution, close the document. */
static Str take_body(Parser *parser, const PendingText *pending)
{
    Str rest = parser_rest(parser), body = rest, line;
    bool joined = false;
    parser->at = parser->end;
    while (str_next(&rest, '\n', &line)) {
        const char *start = line.ptr;
        while (pending->strip_tabs && str_eat(&line, STR("\t")))
            continue;
        Str after = line;
        if (!joined && str_eat(&after, pending->delimiter) &&
            (after.len == 0 || (parser->substitutions > 0 && after.ptr[0] == ')'))) {
            parser->at = after.len ? after.ptr : parser->end - rest.len;
            return str_between(body.ptr, start);
        }
        joined = !pending->quoted && str_ends(line, STR("\\")) && !str_ends(line, STR("\\\\"));
    }
    return body;
}

static Str without_tabs(Arena *arena, Str body)
{
    Buf text = buf_new(arena);
    for (Str line; str_next(&body, '\n', &line);) {
        while (str_eat(&line, STR("\t")))
            continue;
        buf_add(&text, line);
        buf_add_char(&text, '\n');
    }
    return buf_str(&text);
}

void parse_pending_texts(Parser *parser)
{
    for (size_t i = 0; i < parser->pending.count; i++) {
        const PendingText *pending = &parser->pending.items[i];
        Str body = take_body(parser, pending);
        if (pending->strip_tabs)
            body = without_tabs(parser->arena, body);
        if (pending->quoted) {
            pending->redirect->target = parser_text_word(parser, body);
        } else {
            Parser inner = parser_within(parser, body);
            pending->redirect->target = parse_document(&inner);
            parser_return(parser, &inner);
        }
    }
    parser->pending.count = 0;
}
