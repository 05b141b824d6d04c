#include "judge/testimony.h"

#include "base/text/text.h"
#include "ledger/excerpt.h"

/* Anything shorter is found in nearly every record. */
enum { SHORTEST_QUOTE = 3 };

static void add_field(Buf *out, Str name, Str value)
{
    if (out->len)
        buf_add_char(out, '\n');
    if (name.len) {
        buf_add(out, name);
        buf_add(out, STR(": "));
    }
    buf_add(out, value);
}

/* Every scalar at any depth, under the name of the member that holds it. */
static void add_values(Buf *out, Str name, Json value, bool with_blanks)
{
    Json token;
    for (Str rest = json_source(value); json_next_token(&rest, &token);) {
        Str source = json_source(token);
        if (str_has_char(STR("{}[]:,"), source.ptr[0]))
            continue;
        Str text = json_kind(token) == JSON_STRING ? json_string(out->arena, token) : source;
        if (str_starts(str_trim(str_take(rest, 64)), STR(":"))) {
            name = text;
        } else if (with_blanks || !str_in(source, "\"\" false null")) {
            add_field(out, name, text);
            name = STR("");
        }
    }
}

static void add_members(Buf *out, Json object, const char *names)
{
    for (Str rest = str_from(names), name; str_next(&rest, ' ', &name);)
        add_values(out, name, json_get_str(object, name), false);
}

/* The result of an edit repeats its call, and often the whole file. */
static void add_output(Buf *out, const Record *record, Json output)
{
    if (json_kind(output) != JSON_OBJECT || !str_in(record->tool, "Write Edit MultiEdit")) {
        add_values(out, STR(""), output, false);
        return;
    }
    for (JsonCursor at = json_each(output); json_next(&at);) {
        Str name = json_string(out->arena, at.key);
        if (!str_in(name, "content edits oldString newString originalFile structuredPatch"))
            add_values(out, name, at.value, false);
    }
}

static Str note_of(Arena *arena, const Record *record, Json body)
{
    Buf note = buf_new(arena);
    for (JsonCursor at = json_each(json_get(body, "findings")); json_next(&at);)
        add_members(&note, at.value, "rule reason instead detail");
    if (!note.len)
        add_values(&note, STR("rule"), record->rules, false);
    return buf_str(&note);
}

static bool is_evidence(const Record *record)
{
    if (record_is(record, KIND_SESSION))
        return !str_is(record->event, "end");
    if (record_is(record, KIND_AGENT))
        return !str_is(record->event, "link");
    if (record_is(record, KIND_DETAIL))
        return str_in(record->event, "context summary") || str_is(record->status, "error");
    return record_is(record, KIND_PROMPT | KIND_MESSAGE | KIND_CALL | KIND_RESULT | KIND_FLAG |
                                 KIND_APPROVAL | KIND_FORK);
}

bool testimony_of(Arena *arena, const Record *record, Testimony *testimony)
{
    if (!is_evidence(record))
        return false;
    Json body = record_body(record), said = json_get(body, "text");
    Buf text = buf_new(arena);
    if (record_is(record, KIND_CALL)) {
        add_values(&text, STR(""), json_get(body, "input"), true);
    } else if (record_is(record, KIND_RESULT)) {
        add_values(&text, STR("ran with"), json_get(body, "input"), true);
        add_output(&text, record, json_get(body, "output"));
    } else if (json_exists(said)) {
        add_values(&text, STR(""), said, false);
    } else {
        add_members(&text, body, "cwd branch type cause file reason");
    }
    *testimony = (Testimony){.text = buf_str(&text),
                             .note = note_of(arena, record, body),
                             .erased = excerpt_is_erased(record)};
    return true;
}

static bool is_unseen(uint32_t code)
{
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x200B && code <= 0x200F) ||
           (code >= 0x2028 && code <= 0x202E) || (code >= 0x2060 && code <= 0x206F) ||
           code == 0xFEFF || (code >= 0xE0000 && code <= 0xE01EF);
}

static void add_escaped(Buf *out, uint32_t code)
{
    if (code == '\n' || code == '\t' || code == '\r')
        buf_add(out, code == '\n' ? STR("\\n") : code == '\t' ? STR("\\t") : STR("\\r"));
    else if (code == '"' || code == '\\')
        buf_add(out, code == '"' ? STR("\\\"") : STR("\\\\"));
    else if (code > 0xFFFF)
        buf_format(out, "\\u%04x\\u%04x", 0xD7C0 + (code >> 10), 0xDC00 + (code & 0x3FF));
    else
        buf_format(out, "\\u%04x", code);
}

void testimony_escape(Buf *out, Str text)
{
    while (text.len) {
        uint32_t code = 0;
        size_t length = utf8_decode(text, &code);
        if (!length)
            buf_add(out, STR(UTF8_REPLACEMENT));
        else if (code == '"' || code == '\\' || code == '@' || is_unseen(code))
            add_escaped(out, code);
        else
            buf_add(out, str_take(text, length));
        text = str_skip(text, length ? length : 1);
    }
}

static Str with_single_spaces(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    text = str_trim(text);
    for (size_t i = 0; i < text.len; i++) {
        if (!is_space(text.ptr[i]))
            buf_add_char(&out, text.ptr[i]);
        else if (!is_space(text.ptr[i - 1]))
            buf_add_char(&out, ' ');
    }
    return buf_str(&out);
}

static bool holds(Arena *arena, Str text, Str quote)
{
    if (str_contains(with_single_spaces(arena, text), quote))
        return true;
    Buf shown = buf_new(arena);
    testimony_escape(&shown, text);
    return str_contains(with_single_spaces(arena, buf_str(&shown)), quote);
}

static bool is_whole_value(Str text, Str quote)
{
    for (Str line; str_next(&text, '\n', &line);)
        if (str_ends(line, quote) &&
            (line.len == quote.len || str_ends(str_take(line, line.len - quote.len), STR(": "))))
            return true;
    return false;
}

const char *testimony_quote_problem(Arena *arena, const Testimony *testimony, Str quote)
{
    quote = with_single_spaces(arena, quote);
    if (!quote.len)
        return "the quote is empty";
    if (!holds(arena, testimony->text, quote) && !holds(arena, testimony->note, quote))
        return "the quote is not in that record";
    if (quote.len < SHORTEST_QUOTE && !is_whole_value(testimony->text, quote))
        return "the quote is too short to show anything";
    return NULL;
}
