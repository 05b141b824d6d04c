#include "ledger/excerpt.h"

#include "base/system/path.h"
#include "base/text/text.h"

/* Deeper values are shown as their JSON, which keeps the time linear. */
enum { DEEPEST = 8 };

#define BARE_KEYS "command stdout stderr text content output result file"
/* Hosts attach these to every result; they say something only when true. */
#define SWITCH_KEYS "interrupted isImage noOutputExpected userModified replaceAll truncated isError"
#define BODY_BOOKKEEPING "salt redacted cut input_digest world transcript"
#define FILE_TOOLS "Read Write Edit MultiEdit NotebookEdit"
/* What a file tool's result repeats of its call. */
#define FILE_ECHOES                                                                                \
    "filePath oldString newString originalFile originalFileContents structuredPatch edits "        \
    "numLines startLine totalLines replaceAll type bytes sha256"

static void add_line(Buf *out, Str label, Str text)
{
    if (text.len == 0)
        return;
    if (out->len && out->ptr[out->len - 1] != '\n')
        buf_add_char(out, '\n');
    if (label.len) {
        buf_add(out, label);
        buf_add(out, str_has_char(text, '\n') ? STR(":\n") : STR(": "));
    }
    buf_add(out, text);
}

static bool says_nothing(Str key, Json value, const char *left_out)
{
    return str_in(key, left_out) || (str_is(key, "type") && json_is(value, "text")) ||
           (str_is(json_source(value), "false") && str_in(key, SWITCH_KEYS));
}

static void add_value(Buf *out, Str label, Json value, const char *left_out, int depth)
{
    JsonKind kind = json_kind(value);
    if (kind == JSON_STRING) {
        add_line(out, label, json_string(out->arena, value));
    } else if ((kind == JSON_OBJECT || kind == JSON_ARRAY) && depth < DEEPEST) {
        for (JsonCursor at = json_each(value); json_next(&at);) {
            Str key = kind == JSON_ARRAY ? label : json_string(out->arena, at.key);
            if (kind == JSON_ARRAY || !says_nothing(key, at.value, left_out))
                add_value(out, str_in(key, BARE_KEYS) ? STR("") : key, at.value, left_out,
                          depth + 1);
        }
    } else if (kind != JSON_NULL) {
        add_line(out, label, json_source(value));
    }
}

static Str flatten(Arena *arena, Json value, const char *left_out)
{
    Buf out = buf_new(arena);
    add_value(&out, STR(""), value, left_out, 0);
    return buf_str(&out);
}

Str excerpt_value(Arena *arena, Json value)
{
    return flatten(arena, value, "");
}

Str excerpt_output(Arena *arena, Str tool, Json output)
{
    return flatten(arena, output, str_in(tool, FILE_TOOLS) ? FILE_ECHOES : "");
}

static Str first_string(Arena *arena, Json object, const char *keys)
{
    for (Str rest = str_from(keys), key; str_next(&rest, ' ', &key);) {
        Str text = json_string(arena, json_get_str(object, key));
        if (text.len)
            return text;
    }
    return STR("");
}

/* Of a tool that we do not know, no one argument is the subject. */
static Str all_arguments(Arena *arena, Json input)
{
    Buf out = buf_new(arena);
    for (JsonCursor at = json_each(input); out.len < EXCERPT_SUMMARY_LIMIT && json_next(&at);) {
        bool is_text = json_kind(at.value) == JSON_STRING;
        buf_add(&out, out.len ? STR(" ") : STR(""));
        buf_add(&out, json_string(arena, at.key));
        buf_add_char(&out, '=');
        buf_add(&out, is_text ? json_string(arena, at.value) : json_source(at.value));
    }
    return buf_str(&out);
}

Str excerpt_subject(Arena *arena, Str tool, Json input)
{
    Str subject = {0};
    if (str_is(tool, "TodoWrite"))
        subject = arena_format(arena, "a list of %zu", json_count(json_get(input, "todos")));
    else if (!str_starts(tool, STR("mcp__")))
        subject = first_string(arena, input,
                               "command file_path notebook_path pattern url query skill subject "
                               "description plan path");
    return utf8_take(subject.len ? subject : all_arguments(arena, input), EXCERPT_SUMMARY_LIMIT);
}

static Str findings_text(Arena *arena, Json findings)
{
    Buf out = buf_new(arena);
    for (JsonCursor at = json_each(findings); json_next(&at);) {
        add_line(&out, STR(""), first_string(arena, at.value, "reason explanation"));
        add_line(&out, STR(""), json_get_string(arena, at.value, "subject"));
        add_line(&out, STR(""), json_get_string(arena, at.value, "detail"));
    }
    return buf_str(&out);
}

/* One line for each path, or with `brief` one line of their last names. */
static Str changes_text(Arena *arena, Json body, bool brief)
{
    Json paths = json_get(body, json_exists(json_get(body, "files")) ? "files" : "folders");
    Buf out = buf_new(arena);
    for (JsonCursor at = json_each(paths);
         json_next(&at) && !(brief && out.len > EXCERPT_SUMMARY_LIMIT);) {
        Str path = json_get_string(arena, at.value, "path");
        buf_add(&out, !out.len ? STR("") : brief ? STR(", ") : STR("\n"));
        buf_add(&out, json_raw_string(json_get(at.value, "change")));
        buf_add_char(&out, ' ');
        buf_add(&out, brief ? path_name(path) : path);
    }
    return out.len ? buf_str(&out) : json_get_string(arena, body, "why");
}

Str excerpt_text(Arena *arena, const Record *record)
{
    Json body = record_body(record);
    if (record_is(record, KIND_CALL))
        return excerpt_value(arena, json_get(body, "input"));
    if (record_is(record, KIND_RESULT))
        return excerpt_output(arena, record->tool, json_get(body, "output"));
    if (record_is(record, KIND_FLAG))
        return findings_text(arena, json_get(body, "findings"));
    if (record_is(record, KIND_CHANGE))
        return changes_text(arena, body, false);
    Str text = json_get_string(arena, body, "text");
    if (text.len || record_is(record, KIND_PROMPT | KIND_MESSAGE))
        return text;
    return flatten(arena, body, BODY_BOOKKEEPING);
}

Str excerpt_summary(Arena *arena, const Record *record)
{
    Json body = record_body(record);
    if (record_is(record, KIND_CALL))
        return excerpt_subject(arena, record->tool, json_get(body, "input"));
    Str text = record_is(record, KIND_CHANGE) ? changes_text(arena, body, true)
                                              : first_string(arena, body, "text summary reason");
    if (text.len == 0 && record_is(record, KIND_SESSION | KIND_AGENT))
        text = first_string(arena, body, "type cwd file cause");
    else if (text.len == 0)
        text = excerpt_text(arena, record);
    return utf8_take(str_trim(text), EXCERPT_SUMMARY_LIMIT);
}

bool excerpt_is_erased(const Record *record)
{
    return record->body_sha256.len > 0 && record->body.len == 0;
}
