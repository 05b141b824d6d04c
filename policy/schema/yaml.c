#include "policy/schema/yaml.h"

#include <yaml.h>

#include "base/map.h"
#include "base/text/text.h"

typedef struct {
    Arena *arena;
    Str file, text;
    yaml_parser_t parser;
    yaml_event_t event;
    Error *error;
} Reader;

static bool refuse(const Reader *reader, int line, const char *message)
{
    return fail(reader->error, "%.*s:%d: %s", STR_ARG(reader->file), line, message);
}

static int line_at(Str text, size_t offset)
{
    int line = 1;
    for (size_t i = 0; i < offset && i < text.len; i++)
        line += text.ptr[i] == '\n';
    return line;
}

static Str line_text(Str text, int number)
{
    Str line = {0};
    while (number-- > 0)
        if (!str_next(&text, '\n', &line))
            return STR("");
    return line;
}

static int event_line(const Reader *reader)
{
    return (int)reader->event.start_mark.line + 1;
}

static const char *hint_for(Str problem, Str line)
{
    if (str_contains(problem, STR("escape")) || str_contains(problem, STR("hexdecimal")))
        return " (put a pattern in single quotes, which keep its backslashes)";
    if (str_has_char(str_between(line.ptr, str_trim(line).ptr), '\t'))
        return " (indent with spaces, not tabs)";
    if (str_contains(line, STR("\xC2\xA0")))
        return " (the line holds a no-break space; retype it)";
    if (str_starts(line, STR("```")))
        return " (remove the Markdown fence)";
    if (str_contains(problem, STR("alphabetic or numeric")) ||
        str_contains(problem, STR("cannot start any token")) ||
        str_contains(problem, STR("values are not allowed")))
        return " (a value with * @ ` or a colon needs single quotes)";
    return "";
}

static bool refuse_syntax(const Reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        fatal("out of memory");
    if (parser->error == YAML_READER_ERROR)
        return fail(reader->error, "%.*s:%d: %s (save the file as UTF-8 text)",
                    STR_ARG(reader->file), line_at(reader->text, parser->problem_offset),
                    parser->problem);
    /* An unclosed quote or bracket is noticed far from where it opened. */
    bool opened_earlier =
        parser->context && (str_contains(str_from(parser->context), STR("flow")) ||
                            parser->error == YAML_SCANNER_ERROR);
    bool tab = str_contains(str_from(parser->problem), STR("tab"));
    int line = (int)(opened_earlier && !tab ? parser->context_mark : parser->problem_mark).line + 1;
    Str source = line_text(reader->text, line);
    Str shown = text_line(reader->arena, source, 60);
    return fail(reader->error, "%.*s:%d: not valid YAML: %s%s%s%.*s", STR_ARG(reader->file), line,
                parser->problem, hint_for(str_from(parser->problem), source),
                shown.len ? " at: " : "", STR_ARG(shown));
}

static bool advance(Reader *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || refuse_syntax(reader);
}

static bool is_tagged(const yaml_event_t *event)
{
    return (event->type == YAML_SCALAR_EVENT && event->data.scalar.tag) ||
           (event->type == YAML_SEQUENCE_START_EVENT && event->data.sequence_start.tag) ||
           (event->type == YAML_MAPPING_START_EVENT && event->data.mapping_start.tag);
}

static void read_scalar(const Reader *reader, YamlNode *node)
{
    const yaml_event_t *event = &reader->event;
    node->text = arena_copy(
        reader->arena, (Str){(const char *)event->data.scalar.value, event->data.scalar.length});
    switch (event->data.scalar.style) {
    case YAML_PLAIN_SCALAR_STYLE: break;
    case YAML_SINGLE_QUOTED_SCALAR_STYLE: node->style = '\''; break;
    case YAML_DOUBLE_QUOTED_SCALAR_STYLE: node->style = '"'; break;
    default: node->style = '|';
    }
    bool empty = !node->style && (!node->text.len || str_in(node->text, "~ null Null NULL"));
    node->kind = empty ? YAML_NODE_EMPTY : YAML_NODE_SCALAR;
}

static bool read_key(Reader *reader, Map *seen, YamlNode *member)
{
    if (reader->event.type != YAML_SCALAR_EVENT || is_tagged(&reader->event))
        return refuse(reader, member->line, "a key must be plain text");
    YamlNode key = {0};
    read_scalar(reader, &key);
    member->key = key.text;
    MapEntry *first = map_put(seen, key.text);
    if (first->number) {
        Str shown = text_line(reader->arena, key.text, 60);
        return fail(reader->error, "%.*s:%d: %.*s: repeated key (the first is on line %d)",
                    STR_ARG(reader->file), member->line, STR_ARG(shown), (int)first->number);
    }
    first->number = member->line;
    return advance(reader);
}

static bool read_node(Reader *reader, int depth, YamlNode *node);

static bool read_children(Reader *reader, int depth, YamlNode *node)
{
    if (depth >= YAML_MAX_DEPTH)
        return refuse(reader, event_line(reader), "nested more than 32 levels deep");
    Map seen = map_new(reader->arena);
    while (advance(reader)) {
        yaml_event_type_t type = reader->event.type;
        if (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT)
            return true;
        YamlNode child = {.line = event_line(reader)};
        if ((node->kind == YAML_NODE_MAP && !read_key(reader, &seen, &child)) ||
            !read_node(reader, depth + 1, &child))
            return false;
        *LIST_PUSH(reader->arena, &node->children) = child;
    }
    return false;
}

static bool read_node(Reader *reader, int depth, YamlNode *node)
{
    yaml_event_type_t type = reader->event.type;
    if (type == YAML_ALIAS_EVENT || is_tagged(&reader->event))
        return refuse(reader, event_line(reader),
                      "aliases and tags are not supported (a value that starts with * or ! needs "
                      "single quotes)");
    if (type == YAML_SCALAR_EVENT) {
        read_scalar(reader, node);
        return true;
    }
    node->kind = type == YAML_MAPPING_START_EVENT ? YAML_NODE_MAP : YAML_NODE_LIST;
    return read_children(reader, depth, node);
}

static bool read_stream(Reader *reader, YamlNode *root)
{
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        YamlNode document = {.line = event_line(reader)};
        if (!advance(reader) || !read_node(reader, 0, &document))
            return false;
        if (document.kind != YAML_NODE_EMPTY && root->kind != YAML_NODE_EMPTY)
            return refuse(reader, document.line, "a second document; remove the --- line");
        if (document.kind != YAML_NODE_EMPTY)
            *root = document;
    }
    return false;
}

static bool is_hidden_break(uint32_t code)
{
    return code == 0x85 || code == 0x2028 || code == 0x2029;
}

/* YAML ends a line at these, so what looks like the rest of a comment would be a live key. */
static size_t find_hidden_break(Str text)
{
    bool little = str_starts(text, STR("\xFF\xFE")), big = str_starts(text, STR("\xFE\xFF"));
    const unsigned char *bytes = (const unsigned char *)text.ptr;
    for (size_t i = 0; i + 1 < text.len; i += little || big ? 2 : 1) {
        uint32_t code = 0;
        if (little || big)
            code = (uint32_t)bytes[i + little] << 8 | bytes[i + big];
        else if (bytes[i] >= 0xC2)
            utf8_decode(str_skip(text, i), &code);
        if (is_hidden_break(code))
            return i;
    }
    return STR_NOT_FOUND;
}

bool yaml_read(Arena *arena, Str file, Str text, YamlNode *root, Error *error)
{
    Reader reader = {.arena = arena, .file = file, .text = text, .error = error};
    *root = (YamlNode){.line = 1};
    size_t hidden = find_hidden_break(text);
    if (hidden != STR_NOT_FOUND)
        return refuse(&reader, line_at(text, hidden),
                      "an invisible line break (U+0085, U+2028 or U+2029); remove it");
    if (!yaml_parser_initialize(&reader.parser))
        fatal("out of memory");
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)(text.len ? text.ptr : ""),
                                 text.len);
    bool read = read_stream(&reader, root);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return read;
}

const YamlNode *node_get(const YamlNode *map, const char *key)
{
    for (size_t i = 0; map && i < map->children.count; i++)
        if (str_is(map->children.items[i].key, key))
            return &map->children.items[i];
    return NULL;
}
