#include <yaml.h>

#include "base/json/json_write.h"
#include "observer/provenance/fields.h"

typedef struct {
    Buf out;
    int depth;
    int64_t scalars;
    struct {
        bool is_mapping, wants_key;
    } levels[FIELDS_MAX_DEPTH];
} Conversion;

/* Programs write `snake_case`, `camelCase` or an id; people write "Contact" or "Send it to". */
static bool is_program_key(Str key)
{
    return key.len && !is_upper(key.ptr[0]) && !str_has_char(key, ' ') && !str_has_char(key, '\n');
}

static bool add_scalar(Conversion *conversion, Str text)
{
    if (conversion->depth == 0)
        return false;
    bool *wants_key = &conversion->levels[conversion->depth - 1].wants_key;
    if (*wants_key) {
        *wants_key = false;
        json_put_key(&conversion->out, text);
        return is_program_key(text);
    }
    *wants_key = conversion->levels[conversion->depth - 1].is_mapping;
    conversion->scalars++;
    json_put_str(&conversion->out, NULL, text);
    return true;
}

static bool open_level(Conversion *conversion, bool is_mapping)
{
    int depth = conversion->depth;
    if (depth == FIELDS_MAX_DEPTH || (depth == 0 && conversion->out.len) ||
        (depth > 0 && conversion->levels[depth - 1].wants_key))
        return false;
    if (depth > 0)
        conversion->levels[depth - 1].wants_key = conversion->levels[depth - 1].is_mapping;
    conversion->levels[depth].is_mapping = conversion->levels[depth].wants_key = is_mapping;
    conversion->depth++;
    (is_mapping ? json_open_object : json_open_array)(&conversion->out, NULL);
    return true;
}

static bool add_event(Conversion *conversion, const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return add_scalar(conversion,
                          (Str){(const char *)event->data.scalar.value, event->data.scalar.length});
    case YAML_ALIAS_EVENT: return add_scalar(conversion, STR(""));
    case YAML_MAPPING_START_EVENT:
    case YAML_SEQUENCE_START_EVENT:
        return open_level(conversion, event->type == YAML_MAPPING_START_EVENT);
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT:
        conversion->depth--;
        (event->type == YAML_MAPPING_END_EVENT ? json_close_object
                                               : json_close_array)(&conversion->out);
        return true;
    default: return true;
    }
}

static bool starts_like_yaml(Str text)
{
    size_t colon = str_find_char(str_take(text, 64), ':');
    return str_starts(text, STR("- ")) ||
           (colon != STR_NOT_FOUND && colon + 1 < text.len && is_space(text.ptr[colon + 1]) &&
            is_lower(text.ptr[0]) && is_program_key(str_take(text, colon)));
}

Json fields_from_yaml(Arena *arena, Str text)
{
    yaml_parser_t parser;
    if (!starts_like_yaml(text) || !yaml_parser_initialize(&parser))
        return (Json){0};
    yaml_parser_set_input_string(&parser, (const unsigned char *)text.ptr, text.len);
    Conversion conversion = {.out = buf_new(arena)};
    bool sound = true, ended = false;
    for (yaml_event_t event; sound && !ended && yaml_parser_parse(&parser, &event);) {
        sound = add_event(&conversion, &event);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return ended && conversion.scalars > 1 ? json_written(&conversion.out) : (Json){0};
}
