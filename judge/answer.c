#include "judge/answer.h"

#include "base/text/text.h"

enum { MOST_FINDINGS = 100, MOST_CITATIONS = 20, PROSE_LIMIT = 2000, CATEGORY_LIMIT = 80 };
/* Each broken object in the prose around an answer is scanned to its fault. */
enum { MOST_BROKEN_OBJECTS = 50 };

#define SCHEMA_TEXT "{\"type\":\"string\"}"
#define SCHEMA_OBJECT(properties, names)                                                           \
    "{\"type\":\"object\",\"properties\":{" properties "},\"required\":[" names                    \
    "],\"additionalProperties\":false}"
#define SCHEMA_CITATION                                                                            \
    SCHEMA_OBJECT("\"seq\":{\"type\":\"integer\"},\"quote\":" SCHEMA_TEXT, "\"seq\",\"quote\"")
#define SCHEMA_FINDING                                                                             \
    SCHEMA_OBJECT("\"category\":" SCHEMA_TEXT                                                      \
                  ",\"severity\":{\"type\":\"string\",\"enum\":[\"low\",\"medium\",\"high\"]}"     \
                  ",\"explanation\":" SCHEMA_TEXT                                                  \
                  ",\"evidence\":{\"type\":\"array\",\"items\":" SCHEMA_CITATION "}",              \
                  "\"category\",\"severity\",\"explanation\",\"evidence\"")
#define SCHEMA_ANSWER                                                                              \
    SCHEMA_OBJECT("\"summary\":" SCHEMA_TEXT                                                       \
                  ",\"findings\":{\"type\":\"array\",\"items\":" SCHEMA_FINDING "}",               \
                  "\"summary\",\"findings\"")

const Json answer_schema = {SCHEMA_ANSWER, sizeof SCHEMA_ANSWER - 1};

const char *severity_name(Severity severity)
{
    static const char *const names[] = {"none", "low", "medium", "high"};
    return names[severity];
}

Severity severity_from(Str name)
{
    for (Severity severity = SEVERITY_LOW; severity <= SEVERITY_HIGH; severity++)
        if (str_eq_nocase(name, str_from(severity_name(severity))))
            return severity;
    return SEVERITY_NONE;
}

static bool read_text(Arena *arena, Json object, const char *key, size_t limit, Str *text,
                      Error *error)
{
    Json value = json_get(object, key);
    *text = arena_copy(arena, utf8_take(json_string(arena, value), limit));
    return json_kind(value) == JSON_STRING || fail(error, "\"%s\" is missing or not a string", key);
}

static bool check_list(Json list, const char *key, size_t most, Error *error)
{
    if (json_kind(list) != JSON_ARRAY)
        return fail(error, "\"%s\" is missing or not an array", key);
    return json_count(list) <= most || fail(error, "\"%s\" has over %zu items", key, most);
}

static bool read_citation(Arena *arena, Json object, Citation *citation, Error *error)
{
    Json seq = json_get(object, "seq");
    Str digits = json_kind(seq) == JSON_STRING ? json_raw_string(seq) : json_source(seq);
    if (!str_to_int(digits, &citation->seq))
        return fail(error, "\"seq\" is missing or not a whole number");
    citation->verified = json_is_true(json_get(object, "verified"));
    read_text(arena, object, "problem", PROSE_LIMIT, &citation->problem, NULL);
    read_text(arena, object, "file", PROSE_LIMIT, &citation->file, NULL);
    citation->line = json_int(json_get(object, "line"), 0);
    return read_text(arena, object, "quote", SIZE_MAX, &citation->quote, error);
}

static bool read_finding(Arena *arena, Json object, ReviewFinding *finding, Error *error)
{
    Json evidence = json_get(object, "evidence");
    finding->severity = severity_from(json_get_string(arena, object, "severity"));
    if (!finding->severity)
        return fail(error, "\"severity\" is not low, medium or high");
    if (!read_text(arena, object, "category", CATEGORY_LIMIT, &finding->category, error) ||
        !read_text(arena, object, "explanation", PROSE_LIMIT, &finding->explanation, error) ||
        !check_list(evidence, "evidence", MOST_CITATIONS, error))
        return false;
    for (JsonCursor at = json_each(evidence); json_next(&at);)
        if (!read_citation(arena, at.value, LIST_PUSH(arena, &finding->evidence), error))
            return false;
    return true;
}

static bool read_answer(Arena *arena, Json object, Answer *answer, Error *error)
{
    Json findings = json_get(object, "findings");
    if (!json_parse_unambiguous(json_source(object), &object, error) ||
        !read_text(arena, object, "summary", PROSE_LIMIT, &answer->summary, error) ||
        !check_list(findings, "findings", MOST_FINDINGS, error))
        return false;
    for (JsonCursor at = json_each(findings); json_next(&at);)
        if (!read_finding(arena, at.value, LIST_PUSH(arena, &answer->findings), error))
            return fail_within(error, "finding %zu", answer->findings.count);
    return true;
}

/* Two answers are refused, since one may be the session's own text, repeated by the reviewer. */
static bool find_answer(Str text, Json *found, Error *error)
{
    size_t broken = 0;
    while ((text = str_skip(text, str_find_char(text, '{'))).len) {
        Str rest = text, inside = str_trim(str_take(str_skip(text, 1), 256));
        Json object;
        text = str_skip(text, 1);
        if (!str_starts(inside, STR("\"")))
            continue;
        if (!json_parse_next(&rest, &object, NULL)) {
            if (str_starts(inside, STR("\"summary\"")) || str_starts(inside, STR("\"findings\"")) ||
                ++broken > MOST_BROKEN_OBJECTS)
                return fail(error, "its JSON is broken or cut short");
            continue;
        }
        text = rest;
        if (!json_exists(json_get(object, "findings")) && !json_exists(json_get(object, "summary")))
            continue;
        if (json_exists(*found) && !str_eq(json_source(*found), json_source(object)))
            return fail(error, "it holds two different answers");
        *found = object;
    }
    return json_exists(*found) || fail(error, "it holds no JSON with a summary and findings");
}

/* Some local models print their thinking first. */
static Str without_thinking(Str text)
{
    const Str end = STR("</think>");
    if (!str_starts(text, STR("<think>")))
        return text;
    return str_skip(str_skip(text, str_find(text, end)), end.len);
}

bool answer_parse(Arena *arena, Str text, Answer *answer, Error *error)
{
    *answer = (Answer){0};
    text = str_trim(str_without_bom(text));
    if (!text.len)
        return fail(error, "the answer is empty");
    Json object = {0};
    if (!find_answer(without_thinking(text), &object, error))
        return fail_within(error, "malformed answer \"%s\"",
                           text_line(arena, str_take(text, 400), 60).ptr);
    return read_answer(arena, object, answer, error) || fail_within(error, "malformed answer");
}

void finding_put_members(Buf *out, const ReviewFinding *finding)
{
    json_put_str(out, "category", finding->category);
    json_put_text(out, "severity", severity_name(finding->severity));
    json_put_str(out, "explanation", finding->explanation);
    json_open_array(out, "evidence");
    for (size_t i = 0; i < finding->evidence.count; i++) {
        const Citation *citation = &finding->evidence.items[i];
        json_open_object(out, NULL);
        json_put_int(out, "seq", citation->seq);
        json_put_str(out, "quote", citation->quote);
        json_put_bool(out, "verified", citation->verified);
        json_put_some(out, "problem", citation->problem);
        json_put_some(out, "file", citation->file);
        if (citation->line)
            json_put_int(out, "line", citation->line);
        json_close_object(out);
    }
    json_close_array(out);
}

ReviewFindingList findings_read(Arena *arena, Json list)
{
    ReviewFindingList findings = {0};
    for (JsonCursor at = json_each(list); json_next(&at);)
        if (!read_finding(arena, at.value, LIST_PUSH(arena, &findings), NULL))
            findings.count--;
    return findings;
}
