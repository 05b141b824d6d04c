#include "hosts/codex/script.h"

#include "base/json/json_write.h"
#include "base/map.h"
#include "base/text/utf8.h"

/* Constants can be nested and repeated, so what one script may spell out is bounded. */
enum { DEEPEST_VALUE = 8, MOST_CALLS = 1000, WORK_PER_BYTE = 16, LEAST_WORK = 1 << 20 };

typedef struct {
    Arena *arena;
    Str rest;
    Map constants; /* name to Json */
    Str loop_name; /* of the latest loop over a known list */
    Json loop_items;
    int64_t work_left;
} Script;

static Json read_value(Script *script, int depth);

static void skip_space(Script *script)
{
    for (Str *rest = &script->rest; rest->len;) {
        if (is_space(rest->ptr[0]))
            *rest = str_skip(*rest, 1);
        else if (str_eat(rest, STR("//")))
            *rest = str_skip(*rest, str_find_char(*rest, '\n'));
        else if (str_eat(rest, STR("/*")))
            *rest = str_skip(str_skip(*rest, str_find(*rest, STR("*/"))), 2);
        else
            return;
    }
}

static bool eat(Script *script, const char *text)
{
    skip_space(script);
    return str_eat(&script->rest, str_from(text));
}

static Str read_name(Script *script)
{
    skip_space(script);
    Str rest = script->rest;
    size_t length = 0;
    while (length < rest.len &&
           (is_alnum(rest.ptr[length]) || str_has_char(STR("_$"), rest.ptr[length])))
        length++;
    script->rest = str_skip(rest, length);
    return str_take(rest, length);
}

static Json constant(Script *script, Str name)
{
    const MapEntry *entry = map_find(&script->constants, name);
    Json value = entry ? *(const Json *)entry->value : (Json){0};
    script->work_left -= (int64_t)value.len;
    return script->work_left > 0 ? value : (Json){0};
}

static void bind_name(Script *script, Str name, Json value)
{
    Json *stored = ARENA_NEW(script->arena, Json);
    *stored = value;
    map_put(&script->constants, name)->value = stored;
}

static void add_escaped(Buf *out, Str *rest)
{
    char letter = rest->ptr[0];
    size_t plain = str_find_char(STR("nrt"), letter), digits = letter == 'u'   ? 4
                                                               : letter == 'x' ? 2
                                                                               : 0;
    uint32_t code = 0;
    for (size_t i = 1; i <= digits && i < rest->len; i++)
        code = code * 16 + (uint32_t)(hex_value(rest->ptr[i]) & 15);
    if (digits)
        utf8_encode(out, code);
    else if (letter != '\n')
        buf_add_char(out, (char)(plain == STR_NOT_FOUND ? letter : "\n\r\t"[plain]));
    *rest = str_skip(*rest, 1 + digits);
}

/* An unknown ${…} keeps its spelling, which a shell also takes for something unknown. */
static void add_substitution(Script *script, Buf *out)
{
    Str name = str_take(script->rest, str_find_char(script->rest, '}'));
    Json value = constant(script, name);
    script->rest = str_skip(script->rest, name.len + 1);
    if (json_kind(value) == JSON_STRING)
        buf_add(out, json_string(script->arena, value));
    else
        buf_format(out, "${%.*s}", STR_ARG(name));
}

static bool starts_text(Str rest)
{
    return rest.len && str_has_char(STR("\"'`"), rest.ptr[0]);
}

static Json quoted(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    json_quote(&out, text);
    return json_written(&out);
}

static Json read_text(Script *script, bool is_raw)
{
    Str *rest = &script->rest;
    char quote = rest->ptr[0];
    Buf text = buf_new(script->arena);
    /* A quote in a regular expression opens nothing, so only a template runs past its line. */
    for (*rest = str_skip(*rest, 1);
         rest->len && rest->ptr[0] != quote && (quote == '`' || rest->ptr[0] != '\n');) {
        size_t length = rest->ptr[0] == '\\' ? 2 : 1;
        if (quote == '`' && str_eat(rest, STR("${"))) {
            add_substitution(script, &text);
        } else if (!is_raw && rest->len > 1 && str_eat(rest, STR("\\"))) {
            add_escaped(&text, rest);
        } else {
            buf_add(&text, str_take(*rest, length));
            *rest = str_skip(*rest, length);
        }
    }
    *rest = str_skip(*rest, 1);
    return quoted(script->arena, buf_str(&text));
}

/* Moves to the comma or the bracket that ends an item; false if there was more of the item. */
static bool finish_item(Script *script)
{
    bool was_whole = true;
    for (int depth = 0; skip_space(script), script->rest.len; was_whole = false) {
        char c = script->rest.ptr[0];
        if (depth == 0 && str_has_char(STR(",)]}"), c))
            break;
        depth += str_has_char(STR("([{"), c) - str_has_char(STR(")]}"), c);
        if (starts_text(script->rest))
            read_text(script, true);
        else
            script->rest = str_skip(script->rest, 1);
    }
    return was_whole;
}

static void read_member(Script *script, Buf *out, int depth)
{
    skip_space(script);
    Str key = starts_text(script->rest) ? json_string(script->arena, read_text(script, false))
                                        : read_name(script);
    Json value = eat(script, ":") ? read_value(script, depth) : constant(script, key);
    if (finish_item(script) && json_exists(value)) {
        json_put_key(out, key);
        json_put_value(out, NULL, value);
    }
}

static void read_element(Script *script, Buf *out, int depth)
{
    Json value = read_value(script, depth);
    if (finish_item(script) && json_exists(value))
        json_put_value(out, NULL, value);
}

static Json read_items(Script *script, bool is_object, int depth)
{
    Buf out = buf_new(script->arena);
    buf_add_char(&out, is_object ? '{' : '[');
    do
        (is_object ? read_member : read_element)(script, &out, depth + 1);
    while (eat(script, ","));
    script->rest = str_skip(script->rest, 1);
    buf_add_char(&out, is_object ? '}' : ']');
    Json checked; /* a key may have been repeated */
    return json_parse(buf_str(&out), &checked, NULL) ? checked : (Json){0};
}

static Json joined(Script *script, Json list, Json separator)
{
    Buf text = buf_new(script->arena);
    Str gap = {0};
    for (JsonCursor at = json_each(list); json_next(&at) && script->work_left > 0;
         gap = json_string(script->arena, separator)) {
        buf_add(&text, gap);
        buf_add(&text, json_string(script->arena, at.value));
        script->work_left -= (int64_t)(gap.len + at.value.len);
    }
    return quoted(script->arena, buf_str(&text));
}

static Json read_operand(Script *script, int depth)
{
    bool is_raw = eat(script, "String.raw");
    if (starts_text(script->rest))
        return read_text(script, is_raw);
    Json value;
    if (eat(script, "{"))
        return read_items(script, true, depth);
    if (eat(script, "[")) {
        value = read_items(script, false, depth);
    } else {
        Str name = read_name(script);
        if (!json_parse(name, &value, NULL))
            value = constant(script, name);
    }
    while (json_kind(value) == JSON_OBJECT && eat(script, "."))
        value = json_get_str(value, read_name(script));
    if (json_kind(value) == JSON_ARRAY && eat(script, ".join(")) {
        value = joined(script, value, read_value(script, depth + 1));
        eat(script, ")");
    }
    return value;
}

/* Missing if it is not known. */
static Json read_value(Script *script, int depth)
{
    if (depth > DEEPEST_VALUE)
        return (Json){0};
    Json value = read_operand(script, depth);
    if (json_kind(value) != JSON_STRING || !eat(script, "+"))
        return value;
    Buf text = buf_new(script->arena);
    buf_add(&text, json_string(script->arena, value));
    do {
        value = read_operand(script, depth);
        buf_add(&text, json_kind(value) == JSON_STRING ? json_string(script->arena, value)
                                                       : STR("${unknown}"));
    } while (eat(script, "+"));
    return quoted(script->arena, buf_str(&text));
}

/* Reads a value and goes back, since calls may stand inside it. */
static Json peek_value(Script *script)
{
    Str start = script->rest;
    Json value = script->work_left > 0 ? read_value(script, 0) : (Json){0};
    script->work_left -= (int64_t)(start.len - script->rest.len);
    script->rest = start;
    return value;
}

static void start_loop(Script *script, Str name, Json items)
{
    bind_name(script, name, (Json){0});
    script->loop_name = name;
    script->loop_items = json_kind(items) == JSON_ARRAY ? items : (Json){0};
}

static void read_declaration(Script *script)
{
    Str name = read_name(script);
    if (eat(script, "of "))
        start_loop(script, name, peek_value(script));
    else if (eat(script, "="))
        bind_name(script, name, peek_value(script));
}

/* After `list`: `.map(async (name) =>`. */
static void read_mapping(Script *script, Json list)
{
    if (!eat(script, ".map(") && !eat(script, ".forEach("))
        return;
    eat(script, "async");
    eat(script, "(");
    start_loop(script, read_name(script), list);
}

/* Once for each item of the loop, if the input depends on the item. */
static void read_call(Script *script, ScriptCalls *calls)
{
    Str tool = read_name(script);
    if (!eat(script, "("))
        return;
    Json plain = peek_value(script);
    size_t before = calls->count;
    for (JsonCursor at = json_each(script->loop_items);
         calls->count < MOST_CALLS && json_next(&at);) {
        bind_name(script, script->loop_name, at.value);
        Json input = peek_value(script);
        bind_name(script, script->loop_name, (Json){0});
        if (str_eq(json_source(input), json_source(plain)))
            break;
        *LIST_PUSH(script->arena, calls) = (ScriptCall){tool, input};
    }
    if (calls->count == before)
        *LIST_PUSH(script->arena, calls) = (ScriptCall){tool, plain};
}

static void read_list_in_place(Script *script)
{
    Str inside = script->rest;
    Json list = script->work_left > 0 ? read_items(script, false, 0) : (Json){0};
    read_mapping(script, list);
    script->work_left -= (int64_t)(inside.len - script->rest.len);
    script->rest = inside;
}

ScriptCalls script_calls(Arena *arena, Str text)
{
    Script script = {arena, text, map_new(arena),
                     .work_left = LEAST_WORK + WORK_PER_BYTE * (int64_t)text.len};
    ScriptCalls calls = {0};
    while (script.rest.len && calls.count < MOST_CALLS && script.work_left > 0) {
        Str name = read_name(&script);
        if (str_in(name, "const let var"))
            read_declaration(&script);
        else if (str_is(name, "tools") && eat(&script, "."))
            read_call(&script, &calls);
        else if (name.len && map_find(&script.constants, name))
            read_mapping(&script, constant(&script, name));
        else if (!name.len && starts_text(script.rest))
            read_text(&script, true);
        else if (!name.len && eat(&script, "["))
            read_list_in_place(&script);
        else if (!name.len)
            script.rest = str_skip(script.rest, 1);
    }
    if (script.rest.len) /* what was not read may hold more */
        *LIST_PUSH(arena, &calls) = (ScriptCall){0};
    return calls;
}
