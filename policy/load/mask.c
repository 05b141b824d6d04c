#include "policy/load/mask.h"

#include "base/hash.h"
#include "base/json/json_write.h"
#include "policy/schema/keys.h"
#include "policy/schema/yaml.h"

/* Where a node stands among the keys. */
typedef struct {
    const Key *key; /* NULL at the top */
    bool owners;    /* it is, or is inside, a key that no project may set */
} Position;

static Position position_of(Position outer, const YamlNode *child)
{
    const Key *key = key_find(str_from(outer.key ? outer.key->path : ""), child->key);
    /* A shorthand section's lone value, or list, stands for its first key. */
    KeyCursor first = keys_in(str_from(key ? key->path : ""));
    if (key && key->shorthand && child->kind != YAML_NODE_MAP && key_next(&first))
        return (Position){first.key, key->scope == SCOPE_OWNER || first.key->scope == SCOPE_OWNER};
    return key ? (Position){key, outer.owners || key->scope == SCOPE_OWNER} : outer;
}

static bool may_be_secret(Position at)
{
    return at.owners &&
           (at.key->type == KEY_TEXT || at.key->type == KEY_REGEX || at.key->type == KEY_SECTION);
}

static void write_scalar(Buf *out, Str text, bool was_plain)
{
    bool plain = was_plain && text.len, one_line = true;
    for (size_t i = 0; i < text.len; i++) {
        plain = plain && (is_alnum(text.ptr[i]) || (i && str_has_char(STR("._-"), text.ptr[i])));
        one_line = one_line && (unsigned char)text.ptr[i] >= ' ';
    }
    if (plain) {
        buf_add(out, text);
    } else if (one_line && !str_has_char(text, '\'')) {
        buf_format(out, "'%.*s'", STR_ARG(text));
    } else {
        json_quote(out, text);
    }
}

static void write_children(Buf *out, const YamlNode *node, Position at, int indent, bool in_item);

static void write_value(Buf *out, const YamlNode *node, Position at, int indent, bool in_item)
{
    if (node->children.count) {
        buf_add_char(out, in_item ? ' ' : '\n');
        write_children(out, node, at, indent, in_item);
        return;
    }
    if (node->kind == YAML_NODE_SCALAR && may_be_secret(at)) {
        buf_add(out, STR(" MASKED"));
    } else if (node->kind == YAML_NODE_SCALAR) {
        buf_add_char(out, ' ');
        write_scalar(out, node->text, !node->style);
    } else if (node->kind != YAML_NODE_EMPTY) {
        buf_add(out, node->kind == YAML_NODE_MAP ? STR(" {}") : STR(" []"));
    }
    buf_add_char(out, '\n');
}

/* `in_item`: the first child goes on the line of its list's dash. */
static void write_children(Buf *out, const YamlNode *node, Position at, int indent, bool in_item)
{
    bool map = node->kind == YAML_NODE_MAP;
    for (size_t i = 0; i < node->children.count; i++) {
        const YamlNode *child = &node->children.items[i];
        buf_format(out, "%*s", in_item && i == 0 ? 0 : indent, "");
        if (map)
            write_scalar(out, child->key, true);
        buf_add_char(out, map ? ':' : '-');
        write_value(out, child, position_of(at, child), indent + 2, !map);
    }
}

static bool holds_secret(const YamlNode *node, Position at)
{
    for (size_t i = 0; i < node->children.count; i++) {
        const YamlNode *child = &node->children.items[i];
        if (!str_is(child->key, "rules") && holds_secret(child, position_of(at, child)))
            return true;
    }
    return node->kind == YAML_NODE_SCALAR && may_be_secret(at);
}

Str mask_parsed(Arena *arena, const YamlNode *tree, Str text)
{
    /* An address may also sit in a line that was commented out. */
    if (!holds_secret(tree, (Position){0}) && !str_contains(text, STR("://")))
        return text;
    Buf out = buf_new(arena);
    buf_format(&out, "# Masked; the file's own SHA-256 is %s\n", sha256_hex(text).text);
    write_children(&out, tree, (Position){0}, 0, false);
    return buf_str(&out);
}

Str mask_text(Arena *arena, Str text)
{
    YamlNode tree;
    return yaml_read(arena, STR(""), text, &tree, NULL) ? mask_parsed(arena, &tree, text) : text;
}
