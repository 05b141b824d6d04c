#include "hosts/json_edit.h"

#include "base/text/buf.h"
#include "hosts/settings.h"

static Str line_ending(const JsonDocument *document)
{
    return str_contains(document->text, STR("\r\n")) ? STR("\r\n") : STR("\n");
}

static void reread(JsonDocument *document, const Buf *text)
{
    document->text = buf_str(text);
    if (!settings_parse(document->arena, document->text, &document->plain, &document->root, NULL))
        fatal("an edit would have broken the settings");
}

bool json_document_open(Arena *arena, Str text, JsonDocument *document, Error *error)
{
    *document = (JsonDocument){.arena = arena, .text = text};
    if (!settings_parse(arena, text, &document->plain, &document->root, error))
        return false;
    if (!str_trim(document->plain).len) {
        Buf out = buf_new(arena);
        buf_add(&out, text);
        if (str_without_bom(text).len && !str_ends(text, STR("\n")))
            buf_add(&out, line_ending(document));
        buf_add(&out, STR("{}"));
        buf_add(&out, line_ending(document));
        reread(document, &out);
    }
    return true;
}

static size_t position_of(const JsonDocument *document, const char *at)
{
    return (size_t)(at - document->plain.ptr);
}

static Str part(Str text, size_t start, size_t end)
{
    return str_skip(str_take(text, end), start);
}

/* Where the white space that ends at `position` starts. */
static size_t before_space(Str text, size_t position)
{
    while (position && is_space(text.ptr[position - 1]))
        position--;
    return position;
}

/* The indentation of the line that holds `position`. */
static Str indentation(const JsonDocument *document, size_t position)
{
    Str line = str_take(document->text, position);
    size_t line_end = str_find_last_char(line, '\n'), width = 0;
    line = line_end == STR_NOT_FOUND ? line : str_skip(line, line_end + 1);
    while (width < line.len && (line.ptr[width] == ' ' || line.ptr[width] == '\t'))
        width++;
    return str_take(line, width);
}

static Str indentation_step(const JsonDocument *document)
{
    JsonCursor first = json_each(document->root);
    Str step =
        json_next(&first) ? indentation(document, position_of(document, first.key.ptr)) : STR("");
    return step.len ? step : STR("  ");
}

void json_document_append(JsonDocument *document, Json container, Str item)
{
    Str text = document->text;
    size_t opener = position_of(document, container.ptr), closer = opener + container.len - 1;
    size_t last_value = before_space(document->plain, closer);
    size_t last_comment = before_space(text, closer);
    Str margin = indentation(document, opener);
    Buf out = buf_new(document->arena);
    buf_add(&out, str_take(text, last_value));
    if (json_count(container))
        buf_add_char(&out, ',');
    buf_add(&out, part(text, last_value, last_comment));
    buf_add(&out, line_ending(document));
    buf_add(&out, margin);
    buf_add(&out, indentation_step(document));
    buf_add(&out, item);
    if (!str_has_char(part(text, last_comment, closer), '\n')) {
        buf_add(&out, line_ending(document));
        buf_add(&out, margin);
    }
    buf_add(&out, str_skip(text, last_comment));
    reread(document, &out);
}

/* Where the item starts, its key included. */
static size_t item_start(const JsonDocument *document, Json container, Json value)
{
    JsonCursor at = json_each(container);
    while (json_next(&at) && at.value.ptr != value.ptr)
        continue;
    return position_of(document, at.in_object ? at.key.ptr : value.ptr);
}

static bool ends_line(Str after_item)
{
    str_eat(&after_item, STR(","));
    str_eat(&after_item, STR("\r"));
    return str_starts(after_item, STR("\n"));
}

void json_document_remove(JsonDocument *document, Json container, Json value)
{
    Str text = document->text, plain = document->plain;
    size_t start = item_start(document, container, value);
    size_t end = position_of(document, value.ptr) + value.len;
    size_t previous = before_space(plain, start) - 1;
    size_t next = position_of(document, str_trim(str_skip(plain, end)).ptr);
    /* The line break before the item may be what ends a comment. */
    size_t lead = before_space(text, start);
    if (lead == previous + 1 || ends_line(str_skip(text, end)))
        start = lead;
    Buf out = buf_new(document->arena);
    buf_add(&out, str_take(text, previous));
    bool is_last = plain.ptr[next] != ',';
    buf_add(&out, part(text, previous + (is_last && plain.ptr[previous] == ','), start));
    buf_add(&out, part(text, end, next));
    buf_add(&out, str_skip(text, next + !is_last));
    reread(document, &out);
}
