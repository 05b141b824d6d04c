#include "policy/schema/document.h"

#include "base/text/suggestion.h"
#include "base/text/text.h"
#include "policy/schema/mistakes.h"
#include "policy/schema/value.h"

typedef struct {
    Document *document;
    Buf out;
    Error *error;
} Checker;

Str document_remark(const Document *document, const YamlNode *node, Str key, const char *message)
{
    Str shown = text_line(document->arena, key, 80);
    return arena_format(document->arena, "%.*s:%d: %.*s%s%s", STR_ARG(document->file), node->line,
                        STR_ARG(shown), shown.len ? ": " : "", message);
}

static bool refuse(const Checker *checker, const YamlNode *node, Str key, const char *message)
{
    return fail(checker->error, "%s", document_remark(checker->document, node, key, message).ptr);
}

/* The path of some key called `name`, for one that was only indented wrongly. */
static Str find_elsewhere(Str section, Str name)
{
    const Key *found = key_find(section, name);
    if (found)
        return str_from(found->path);
    for (KeyCursor at = keys_in(section); key_next(&at);) {
        Str path =
            at.key->type == KEY_SECTION ? find_elsewhere(str_from(at.key->path), name) : STR("");
        if (path.len)
            return path;
    }
    return STR("");
}

static bool refuse_unknown(const Checker *checker, Str section, const YamlNode *member)
{
    Arena *arena = checker->document->arena;
    Suggestion suggestion = {.typed = member->key};
    Buf known = buf_new(arena);
    for (KeyCursor at = keys_in(section); key_next(&at);) {
        suggestion_offer(&suggestion, key_name(at.key));
        buf_format(&known, "%s%s", known.len ? ", " : "", key_name(at.key).ptr);
    }
    Str ours = mistake_synonym(member->key);
    Str meant = key_find(section, ours) ? arena_copy(arena, ours)
                : suggestion.best.len   ? suggestion.best
                                        : find_elsewhere(STR(""), member->key);
    Str message = meant.len ? arena_format(arena, "unknown key; did you mean \"%s\"?", meant.ptr)
                            : arena_format(arena, "unknown key; expected %s", buf_str(&known).ptr);
    Str path =
        arena_format(arena, "%.*s%s%s", STR_ARG(section), section.len ? "." : "", member->key.ptr);
    return refuse(checker, member, path, message.ptr);
}

static bool may_set(const Checker *checker, const Key *key, const YamlNode *member)
{
    Document *document = checker->document;
    const char *why = NULL;
    if (key->scope == SCOPE_MANAGED && document->layer != LAYER_MANAGED)
        why = "ignored: only the managed policy can set this";
    else if (key->scope == SCOPE_OWNER && document->layer == LAYER_PROJECT)
        why = "ignored: a project file cannot set this; put it in your own policy file";
    if (why)
        str_list_add(document->arena, &document->warnings,
                     document_remark(document, member, str_from(key->path), why));
    return !why;
}

static void copy_any(Buf *out, const YamlNode *node)
{
    Json literal;
    if (node->kind == YAML_NODE_EMPTY) {
        json_put_raw(out, NULL, JSON_LITERAL("null"));
    } else if (node->kind == YAML_NODE_SCALAR) {
        if (!node->style && json_parse(node->text, &literal, NULL))
            json_put_raw(out, NULL, literal);
        else
            json_put_str(out, NULL, node->text);
    } else {
        bool map = node->kind == YAML_NODE_MAP;
        (map ? json_open_object : json_open_array)(out, NULL);
        for (size_t i = 0; i < node->children.count; i++) {
            if (map)
                json_put_key(out, node->children.items[i].key);
            copy_any(out, &node->children.items[i]);
        }
        (map ? json_close_object : json_close_array)(out);
    }
}

static void warn_of_word(const Checker *checker, const Key *key, const YamlNode *node)
{
    Document *document = checker->document;
    for (Str rest = str_from(key->choices), word; str_next(&rest, ' ', &word);) {
        size_t before = node->text.len - word.len;
        if (node->text.len < word.len || !str_eq_nocase(str_skip(node->text, before), word) ||
            (before && is_alnum(node->text.ptr[before - 1]) && !is_upper(node->text.ptr[before])))
            continue;
        Str message = arena_format(
            document->arena,
            "risky: a \"%.*s\" names what a call acts on, and this leaves it unchecked",
            STR_ARG(word));
        str_list_add(document->arena, &document->warnings,
                     document_remark(document, node, str_from(key->path), message.ptr));
    }
}

/* Hosts' own settings give tools as a list, and every tool as a star. Empty for a map. */
static Str tools_pattern(Arena *arena, const YamlNode *node)
{
    if (node->kind != YAML_NODE_LIST)
        return str_is(node->text, "*") ? STR(".*") : node->text;
    Buf pattern = buf_new(arena);
    for (size_t i = 0; i < node->children.count; i++) {
        Str one = tools_pattern(arena, &node->children.items[i]);
        if (one.len == 0)
            return one;
        buf_format(&pattern, "%s%.*s", i ? "|" : "", STR_ARG(one));
    }
    return buf_str(&pattern);
}

static bool read_scalar(Checker *checker, const Key *key, const YamlNode *node)
{
    Str path = str_from(key->path), text = node->text;
    if (node->kind == YAML_NODE_EMPTY)
        return refuse(checker, node, path, "has no value (one that starts with # needs quotes)");
    if (key_names_tools(key))
        text = tools_pattern(checker->document->arena, node);
    if (node->kind != YAML_NODE_SCALAR && !text.len)
        return refuse(checker, node, path,
                      key->type == KEY_REGEX
                          ? "expected one pattern (join several with |, in single quotes)"
                          : "expected a single value");
    while (node->style == '|' && str_ends(text, STR("\n")))
        text.len--;
    if (key->type == KEY_TEXT)
        warn_of_word(checker, key, node);
    Error cause;
    return value_read(key, text, &checker->out, &cause) ||
           refuse(checker, node, path, cause.message);
}

static bool read_value(Checker *checker, const Key *key, const YamlNode *node);

static bool read_member(Checker *checker, const Key *key, const YamlNode *member)
{
    bool may_be_blank =
        key->type == KEY_SECTION || key->type == KEY_TEXT || key->shape != SHAPE_ONE;
    if ((member->kind == YAML_NODE_EMPTY && may_be_blank && !key->required) ||
        !may_set(checker, key, member))
        return true;
    json_put_key(&checker->out, key_name(key));
    return read_value(checker, key, member);
}

static bool read_section(Checker *checker, Str path, const YamlNode *node)
{
    if (node->kind != YAML_NODE_MAP && node->kind != YAML_NODE_EMPTY)
        return refuse(checker, node, path, "expected lines of the form \"key: value\"");
    json_open_object(&checker->out, NULL);
    for (size_t i = 0; i < node->children.count; i++) {
        const YamlNode *member = &node->children.items[i];
        const Key *key = key_find(path, member->key);
        if (!(key ? read_member(checker, key, member) : refuse_unknown(checker, path, member)))
            return false;
    }
    json_close_object(&checker->out);
    for (KeyCursor at = keys_in(path); key_next(&at);)
        if (at.key->required && !node_get(node, key_name(at.key).ptr))
            return refuse(checker, node, str_from(at.key->path), "this key is required");
    return true;
}

static bool read_one(Checker *checker, const Key *key, const YamlNode *node)
{
    if (key->type == KEY_ANY) {
        copy_any(&checker->out, node);
        return true;
    }
    if (key->type != KEY_SECTION)
        return read_scalar(checker, key, node);
    KeyCursor first = keys_in(str_from(key->path));
    if (!key->shorthand || node->kind == YAML_NODE_MAP || node->kind == YAML_NODE_EMPTY ||
        !key_next(&first))
        return read_section(checker, str_from(key->path), node);
    json_open_object(&checker->out, NULL);
    bool read = read_member(checker, first.key, node);
    json_close_object(&checker->out);
    return read;
}

static bool read_value(Checker *checker, const Key *key, const YamlNode *node)
{
    if (key->shape == SHAPE_ONE)
        return read_one(checker, key, node);
    bool map = key->shape == SHAPE_MAP, lone = !map && node->kind != YAML_NODE_LIST;
    if (map && node->kind != YAML_NODE_MAP)
        return refuse(checker, node, str_from(key->path),
                      "expected names with values, as in {name: value}");
    (map ? json_open_object : json_open_array)(&checker->out, NULL);
    for (size_t i = 0; i < (lone ? 1 : node->children.count); i++) {
        const YamlNode *item = lone ? node : &node->children.items[i];
        if (map)
            json_put_key(&checker->out, item->key);
        if (!read_one(checker, key, item))
            return false;
    }
    (map ? json_close_object : json_close_array)(&checker->out);
    return true;
}

bool document_read(Document *document, Str text, Error *error)
{
    Checker checker = {document, buf_new(document->arena), error};
    if (!yaml_read(document->arena, document->file, text, &document->tree, error) ||
        !read_section(&checker, STR(""), &document->tree))
        return false;
    document->json = json_written(&checker.out);
    return true;
}
