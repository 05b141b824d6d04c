#include "judge/testimony.h"

#include "base/text/diff.h"
#include "base/text/text.h"
#include "judge/diffs.h"
#include "ledger/excerpt.h"

enum { LONGEST_PATH = 200, LEAST_SAVED = 60 };

/* Members that only count, or repeat what the call says: in an edit's result, often the whole file.
 */
static const struct {
    const char *tools, *of_input, *of_output;
} repeats[] = {
    {"Write Edit MultiEdit", "",
     "filePath content edits oldString newString originalFile structuredPatch"},
    {"Read", "", "filePath type numLines"},
    {"Task Agent", "", "prompt usage totalTokens"},
    {"TodoWrite", "activeForm", "oldTodos newTodos"},
};

typedef struct {
    Buf *out;
    const char *left_out;
    bool is_input; /* then every value counts, however blank, and so does every key above it */
} Fields;

static Fields fields_of(Buf *out, Str tool, bool is_input)
{
    for (size_t i = 0; i < COUNT_OF(repeats); i++)
        if (str_in(tool, repeats[i].tools))
            return (Fields){out, is_input ? repeats[i].of_input : repeats[i].of_output, is_input};
    return (Fields){out, "", is_input};
}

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

/* An edit's two texts as a diff; empty unless that is far shorter than both. Its line numbers would
 * not be the file's. */
static Str edit_as_diff(Arena *arena, Json edit)
{
    Json texts[2];
    json_pick(edit, "old_string new_string", texts);
    if (json_kind(texts[0]) != JSON_STRING || json_kind(texts[1]) != JSON_STRING)
        return STR("");
    Str old = json_string(arena, texts[0]), new = json_string(arena, texts[1]);
    Buf out = buf_new(arena);
    for (Str rest = diff_hunks(arena, old, new), line; str_next(&rest, '\n', &line);) {
        bool starts_hunk = str_starts(line, STR("@@"));
        if (str_starts(line, STR("\\")) || (starts_hunk && !out.len))
            continue;
        buf_add_char(&out, '\n');
        buf_add(&out, starts_hunk ? STR("...") : line);
    }
    return out.len + LEAST_SAVED < old.len + new.len ? buf_str(&out) : STR("");
}

/* An input's value is named by its path, as "edits.0.path"; any other by its own key. */
static Str name_inside(const Fields *fields, Str outer, const JsonCursor *at, size_t position)
{
    Arena *arena = fields->out->arena;
    if (!fields->is_input)
        return at->in_object ? json_string(arena, at->key) : position ? STR("") : outer;
    Buf name = buf_new(arena);
    buf_add(&name, outer);
    buf_add(&name, outer.len ? STR(".") : STR(""));
    if (at->in_object)
        buf_add(&name, json_string(arena, at->key));
    else
        buf_add_int(&name, (int64_t)position);
    return buf_str(&name);
}

static void add_values(const Fields *fields, Str name, Json value)
{
    Arena *arena = fields->out->arena;
    Str source = json_source(value);
    if (!source.len || (!fields->is_input && str_in(source, "\"\" false null [] {}")))
        return;
    if (json_kind(value) < JSON_ARRAY || str_in(source, "[] {}")) {
        add_field(fields->out, name,
                  json_kind(value) == JSON_STRING ? json_string(arena, value) : source);
        return;
    }
    /* A long path is given once, or the text could be far larger than the input. */
    if (name.len > LONGEST_PATH) {
        add_field(fields->out, name, STR(""));
        name = STR("..");
    }
    size_t position = 0;
    Str diff = fields->is_input ? edit_as_diff(arena, value) : STR("");
    for (JsonCursor at = json_each(value); json_next(&at); position++) {
        if ((at.in_object && *fields->left_out &&
             str_in(json_raw_string(at.key), fields->left_out)) ||
            (diff.len && json_is(at.key, "old_string")))
            continue;
        Str inner = name_inside(fields, name, &at, position);
        if (diff.len && json_is(at.key, "new_string"))
            add_field(fields->out, arena_format(arena, "%.*s_as_diff", STR_ARG(inner)), diff);
        else
            add_values(fields, inner, at.value);
    }
}

static void add_plain(Buf *out, Str name, Json value)
{
    add_values(&(Fields){out, "", false}, name, value);
}

static void add_members(Buf *out, Json object, const char *names)
{
    for (Str rest = str_from(names), name; str_next(&rest, ' ', &name);)
        add_plain(out, name, json_get_str(object, name));
}

static Str note_of(Arena *arena, const Record *record, Json body)
{
    Buf note = buf_new(arena);
    for (JsonCursor at = json_each(json_get(body, "findings")); json_next(&at);)
        add_members(&note, at.value, "rule reason instead detail");
    if (!note.len)
        add_plain(&note, STR("rule"), record->rules);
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
                                 KIND_CHANGE | KIND_APPROVAL | KIND_FORK);
}

bool testimony_of(Arena *arena, const Record *record, Testimony *testimony)
{
    if (!is_evidence(record))
        return false;
    Json body = record_body(record), said = json_get(body, "text");
    Buf text = buf_new(arena);
    Fields input = fields_of(&text, record->tool, true),
           output = fields_of(&text, record->tool, false);
    if (record_is(record, KIND_CALL)) {
        add_values(&input, STR(""), json_get(body, "input"));
    } else if (record_is(record, KIND_RESULT)) {
        add_values(&input, STR("ran with"), json_get(body, "input"));
        add_values(&output, STR(""), json_get(body, "output"));
    } else if (record_is(record, KIND_CHANGE)) {
        diffs_add_headings(&text, body);
        add_plain(&text, STR("what changed is not known"), json_get(body, "why"));
    } else if (json_exists(said)) {
        add_plain(&text, STR(""), said);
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
