#include "policy/load/compile.h"

#include <string.h>

#include "policy/load/mask.h"
#include "policy/rules/needs.h"
#include "policy/rules/pattern.h"
#include "policy/schema/lint.h"
#include "policy/schema/value.h"

Compiler compiler_new(Arena *arena)
{
    return (Compiler){
        .arena = arena, .needs = buf_new(arena), .text = buf_new(arena), .ids = map_new(arena)};
}

static Slice add_text(Compiler *compiler, Str text)
{
    Slice slice = {(uint32_t)compiler->text.len, (uint32_t)text.len};
    buf_add(&compiler->text, text);
    return slice;
}

/* A choice's bit is its position in the key's table. */
static uint64_t mask_of(Json rule, const char *name)
{
    uint64_t mask = 0;
    for (JsonCursor at = json_each(json_get(rule, name)); json_next(&at);) {
        const Key *key = key_find(STR("rules"), str_from(name));
        mask |= UINT64_C(1) << choice_position(key->choices, json_raw_string(at.value));
    }
    return mask;
}

static Str programs_as_pattern(Arena *arena, Json programs)
{
    Buf pattern = buf_new(arena);
    for (JsonCursor at = json_each(programs); json_next(&at);) {
        if (pattern.len)
            buf_add_char(&pattern, '|');
        buf_add(&pattern, pattern_escape(arena, json_string(arena, at.value)));
    }
    return buf_str(&pattern);
}

static Str pattern_for(Arena *arena, Json value, Field field)
{
    if (field == FIELD_PROGRAM)
        return programs_as_pattern(arena, value);
    JsonCursor first = json_each(value);
    return json_string(arena, field == FIELD_INPUT && json_next(&first) ? first.value : value);
}

static void add_rule(Compiler *compiler, Json rule, int line, Slice pack)
{
    Json fields[FIELD_COUNT];
    json_pick(rule, "program command canonical script path tool input", fields);
    RuleEntry *entry = LIST_PUSH(compiler->arena, &compiler->entries);
    entry->needs_at = (uint32_t)compiler->needs.len;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        Str pattern = pattern_for(compiler->arena, fields[field], field);
        if (pattern.len == 0)
            continue;
        Str needs = needs_of_pattern(compiler->arena, pattern,
                                     field == FIELD_PROGRAM || field == FIELD_TOOL);
        buf_add(&compiler->needs, needs);
        entry->needs_length[field] = (uint16_t)needs.len;
    }
    entry->access = (uint8_t)mask_of(rule, "access");
    entry->place = (uint8_t)mask_of(rule, "place");
    entry->traits = mask_of(rule, "traits");
    entry->without = mask_of(rule, "without");
    entry->on_paths = rule_has_any(rule, RULE_PATH_KEYS) || entry->traits & TRAITS_OF_PATHS;
    entry->on_commands = rule_has_any(rule, RULE_COMMAND_KEYS) ||
                         (!entry->on_paths && (entry->traits || entry->without));
    entry->line = (uint32_t)line;
    entry->definition = add_text(compiler, json_source(rule));
    entry->pack = pack;
}

bool compiler_add(Compiler *compiler, Str file, Layer layer, Str text, Error *error)
{
    Document document = {
        .arena = compiler->arena, .file = file, .layer = layer, .warnings = compiler->warnings};
    if (!document_read(&document, text, error) || !lint_settings(&document, error))
        return false;
    Slice pack = add_text(compiler, json_get_string(compiler->arena, document.json, "pack"));
    const YamlNode *rules = node_get(&document.tree, "rules");
    size_t position = 0;
    for (JsonCursor at = json_each(json_get(document.json, "rules")); json_next(&at); position++) {
        const YamlNode *node =
            rules->kind == YAML_NODE_LIST ? &rules->children.items[position] : rules;
        if (!lint_rule(&document, node, at.value, &compiler->ids, error))
            return false;
        add_rule(compiler, at.value, node->line, pack);
    }
    compiler->warnings = document.warnings;
    compiler->last = document.json;
    compiler->masked = mask_parsed(compiler->arena, &document.tree, text);
    compiler->content = sha256(text);
    return true;
}

static Slice add_settings(Compiler *compiler)
{
    Buf out = buf_new(compiler->arena);
    json_open_object(&out, NULL);
    for (JsonCursor at = json_each(compiler->last); json_next(&at);)
        if (!str_in(json_raw_string(at.key), "version pack about rules except")) {
            json_put_key(&out, json_raw_string(at.key));
            json_put_raw(&out, NULL, at.value);
        }
    json_close_object(&out);
    return add_text(compiler, out.len > 2 ? buf_str(&out) : STR(""));
}

static Slice moved(Slice slice, size_t distance)
{
    return (Slice){slice.at + (uint32_t)distance, slice.length};
}

Image *compiler_finish(Compiler *compiler, Arena *arena)
{
    Buf warnings = buf_new(compiler->arena);
    json_put_list(&warnings, NULL, &compiler->warnings);
    Slice settings = add_settings(compiler);
    Slice exceptions = add_text(compiler, json_source(json_get(compiler->last, "except")));
    Slice remarks = add_text(compiler, buf_str(&warnings));

    size_t needs_at = sizeof(Image) + compiler->entries.count * sizeof(RuleEntry);
    size_t text_at = needs_at + compiler->needs.len, size = text_at + compiler->text.len;
    Image *image = arena_alloc(arena, size);
    image->format = IMAGE_FORMAT;
    image->size = (uint32_t)size;
    image->rule_count = (uint32_t)compiler->entries.count;
    image->settings = moved(settings, text_at);
    image->exceptions = moved(exceptions, text_at);
    image->warnings = moved(remarks, text_at);
    image->content = compiler->content;
    for (size_t i = 0; i < compiler->entries.count; i++) {
        RuleEntry *entry = memcpy(&image->rules[i], &compiler->entries.items[i], sizeof *entry);
        entry->needs_at += (uint32_t)needs_at;
        entry->definition = moved(entry->definition, text_at);
        entry->pack = moved(entry->pack, text_at);
    }
    memcpy((char *)image + needs_at, buf_str(&compiler->needs).ptr, compiler->needs.len);
    memcpy((char *)image + text_at, buf_str(&compiler->text).ptr, compiler->text.len);
    return image;
}

Image *compile_file(Arena *arena, Str file, Layer layer, Str text, Str *masked, Error *error)
{
    Arena scratch = {0};
    Compiler compiler = compiler_new(&scratch);
    Image *image = compiler_add(&compiler, file, layer, text, error)
                       ? compiler_finish(&compiler, arena)
                       : NULL;
    if (image && masked)
        *masked = compiler.masked.ptr == text.ptr ? text : arena_copy(arena, compiler.masked);
    arena_free(&scratch);
    return image;
}
