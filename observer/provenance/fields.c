#include "observer/provenance/fields.h"

#include "base/text/buf.h"
#include "observer/provenance/forms.h"
#include "observer/provenance/vocabulary.h"

typedef struct {
    Arena *arena;
    bool is_output, is_foreign, stopped, too_deep;
    FieldVisitor *visit;
    void *context;
    Buf path;
    int64_t ordinal;
} Walk;

typedef struct {
    Str name;
    int depth;
    bool in_list, is_content;
    bool in_envelope; /* still in what the host or the protocol wraps around the data */
} Position;

static void walk_value(Walk *walk, Json value, Position at);

static void visit_text(Walk *walk, Str text, Position at)
{
    ToolField field = {.path = walk->path.len ? buf_str(&walk->path) : STR("output"),
                       .name = at.name,
                       .text = text,
                       .ordinal = ++walk->ordinal,
                       .in_list = at.in_list,
                       .is_carrier = at.in_envelope,
                       .is_content = at.is_content};
    walk->stopped = !walk->visit(walk->context, &field);
}

/* One JSON value, or several in a row as an array. */
static Json embedded_json(Arena *arena, Str text)
{
    Json value;
    char first = text.ptr[0], last = text.ptr[text.len - 1];
    if (!((first == '{' && last == '}') || (first == '[' && last == ']')) ||
        !json_parse_next(&text, &value, NULL))
        return (Json){0};
    if (str_trim(text).len == 0)
        return value;
    Buf array = buf_new(arena);
    do {
        buf_add_char(&array, array.len ? ',' : '[');
        buf_add(&array, json_source(value));
    } while (str_trim(text).len && json_parse_next(&text, &value, NULL));
    buf_add_char(&array, ']');
    return str_trim(text).len ? (Json){0} : (Json){array.ptr, array.len};
}

static bool is_block(Json value)
{
    return json_kind(value) == JSON_OBJECT &&
           str_in(json_raw_string(json_get(value, "type")), "text image audio resource");
}

/* A block, a list of them, or a result that holds such a list. */
static bool is_envelope(Json value)
{
    return is_block(value) || is_block(json_at(value, "0")) ||
           is_block(json_at(value, "content.0"));
}

/* {"content": "text"} with nothing beside it but a status is a result's wrapping, not a field. */
static Json unwrapped(Json output)
{
    Json text = json_get(output, is_block(output) ? "text" : "content");
    for (JsonCursor at = json_each(output); json_next(&at);)
        if (!str_in(json_raw_string(at.key), "type text content isError is_error"))
            return output;
    return json_kind(text) == JSON_STRING ? text : output;
}

static void walk_string(Walk *walk, Str text, Position at)
{
    if (text.len == 0)
        return;
    Json inner = walk->is_output ? embedded_json(walk->arena, text) : (Json){0};
    if (!json_exists(inner) && walk->is_foreign && at.in_envelope)
        inner = fields_from_yaml(walk->arena, text);
    if (!json_exists(inner)) {
        visit_text(walk, text, at);
        return;
    }
    /* A tool's data has the same paths however it was wrapped. */
    Buf outer = walk->path;
    if (at.in_envelope) {
        walk->path = buf_new(walk->arena);
        at.name = STR("");
    }
    bool rewound = at.in_envelope;
    at.in_envelope = at.in_envelope && at.depth == 0 && walk->is_foreign && is_envelope(inner);
    walk_value(walk, inner, at);
    if (rewound)
        walk->path = outer;
}

static Position enter(Walk *walk, Position at, const JsonCursor *cursor, int64_t index)
{
    if (walk->path.len)
        buf_add_char(&walk->path, '.');
    at.depth++;
    if (!cursor->in_object) {
        buf_add_int(&walk->path, index);
        at.in_envelope = at.in_envelope && is_block(cursor->value);
        at.in_list |= !at.in_envelope;
        return at;
    }
    at.name = json_string(walk->arena, cursor->key);
    buf_add(&walk->path, at.name);
    JsonKind kind = json_kind(cursor->value);
    if (at.in_envelope && str_is(at.name, "structuredContent"))
        walk->path.len = 0;
    at.in_envelope =
        at.in_envelope && (kind == JSON_ARRAY ? str_in(at.name, "content llmContent")
                                              : str_in(at.name, "stdout stderr llmContent") ||
                                                    (str_is(at.name, "text") && at.depth > 1));
    at.is_content |= !at.in_envelope && kind == JSON_STRING && name_is_content(at.name);
    return at;
}

static void walk_container(Walk *walk, Json container, Position at)
{
    if (at.depth >= FIELDS_MAX_DEPTH) {
        walk->too_deep = true;
        return;
    }
    size_t length = walk->path.len;
    bool block = at.in_envelope && at.depth > 0 && json_kind(container) == JSON_OBJECT;
    int64_t index = 0;
    for (JsonCursor cursor = json_each(container); !walk->stopped && json_next(&cursor);) {
        if (block && (json_is(cursor.key, "type") || json_is(cursor.key, "data")))
            continue;
        walk_value(walk, cursor.value, enter(walk, at, &cursor, index++));
        walk->path.len = length < walk->path.len ? length : walk->path.len;
    }
}

static void walk_value(Walk *walk, Json value, Position at)
{
    JsonKind kind = json_kind(value);
    if (kind == JSON_STRING)
        walk_string(walk, str_trim(str_without_bom(json_string(walk->arena, value))), at);
    else if (kind == JSON_NUMBER)
        visit_text(walk, json_source(value), at);
    else if (kind == JSON_ARRAY || kind == JSON_OBJECT)
        walk_container(walk, value, at);
}

bool fields_of_input(Arena *arena, Json input, FieldVisitor *visit, void *context)
{
    Walk walk = {.arena = arena, .visit = visit, .context = context, .path = buf_new(arena)};
    walk_value(&walk, input, (Position){0});
    return !walk.too_deep;
}

void fields_of_output(Arena *arena, Json output, bool is_foreign, FieldVisitor *visit,
                      void *context)
{
    Walk walk = {.arena = arena,
                 .is_output = true,
                 .is_foreign = is_foreign,
                 .visit = visit,
                 .context = context,
                 .path = buf_new(arena)};
    walk_value(&walk, is_foreign ? unwrapped(output) : output, (Position){.in_envelope = true});
}
