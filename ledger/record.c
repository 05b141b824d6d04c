#include "ledger/record.h"

#include <string.h>

#include "base/clock.h"
#include "base/hash.h"
#include "base/text.h"

#define HASH_KEY STR(",\"hash\":\"")
#define BODY_KEY STR("\",\"body\":")

enum { LONGEST_NAME = 200 };

/* A view's last byte is taken for its closing brace unread, so the comma after HEAD serves. */
static Json head_view(const Record *record)
{
    return (Json){record->head.ptr, record->head.len + 1};
}

static bool check_head_grammar(Str head, Error *error)
{
    char closed[RECORD_HEAD_LIMIT + 1];
    memcpy(closed, head.ptr, head.len);
    closed[head.len] = '}';
    Json value;
    return json_parse_unambiguous((Str){closed, head.len + 1}, &value, error) ||
           fail_within(error, "its head is damaged");
}

static Str *text_field(Record *record, Json key)
{
    static const struct {
        char name[12];
        unsigned short offset;
    } fields[] = {
#define FIELD(name) {#name, offsetof(Record, name)}
        FIELD(ts),   FIELD(session), FIELD(agent),  FIELD(kind),       FIELD(source),
        FIELD(host), FIELD(event),   FIELD(tool),   FIELD(call),       FIELD(decision),
        FIELD(prev), FIELD(outcome), FIELD(status), FIELD(body_sha256)
#undef FIELD
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if ((key.ptr[1] == fields[i].name[0] || key.ptr[1] == '\\') && json_is(key, fields[i].name))
            return (Str *)(void *)((char *)record + fields[i].offset);
    return NULL;
}

static bool read_fields(Record *record, Error *error)
{
    JsonCursor at = json_each(head_view(record));
    if (!json_next(&at) || !json_is(at.key, "v") ||
        (record->version = json_int(at.value, -1)) < 0 || !json_next(&at) ||
        !json_is(at.key, "seq") || (record->seq = json_int(at.value, -1)) < 0)
        return fail(error, "its head does not start with v and seq");
    while (json_next(&at)) {
        Str *field = text_field(record, at.key);
        if (field)
            *field = json_raw_string(at.value);
        else if (json_is(at.key, "rules"))
            record->rules = at.value;
        else if (json_is(at.key, "body") || json_is(at.key, "hash"))
            return fail(error, "its head has a key named %.*s", STR_ARG(json_source(at.key)));
    }
    return true;
}

bool record_parse_head(Str start, Record *record, Error *error)
{
    *record = (Record){0};
    size_t length = str_find(str_take(start, RECORD_HEAD_LIMIT + HASH_KEY.len), HASH_KEY);
    if (length == STR_NOT_FOUND || !str_starts(start, STR("{")))
        return fail(error, "it is not a record");
    record->head = str_take(start, length);
    record->hash = str_take(str_skip(start, length + HASH_KEY.len), DIGEST_HEX_LENGTH);
    Digest digest;
    if (!digest_from_hex(record->hash, &digest))
        return fail(error, "its hash is not 64 lowercase hex digits");
    return check_head_grammar(record->head, error) && read_fields(record, error);
}

bool record_parse(Str line, Record *record, Error *error)
{
    if (!record_parse_head(line, record, error))
        return false;
    record->line = line;
    Str rest = str_skip(line, record->head.len + HASH_KEY.len + DIGEST_HEX_LENGTH);
    if (str_eq(rest, STR("\"}")))
        return true;
    if (!str_eat(&rest, BODY_KEY) || rest.len < 2 || !str_ends(rest, STR("}")))
        return fail(error, "what follows its hash is not a body");
    record->body = str_take(rest, rest.len - 1);
    return true;
}

Json record_head(const Record *record, const char *key)
{
    return record->head.len ? json_get(head_view(record), key) : (Json){0};
}

Json record_body(const Record *record)
{
    Json body = {record->body.ptr, record->body.len};
    if (!record->body_checked)
        json_parse(record->body, &body, NULL);
    return body;
}

int64_t record_time_ms(const Record *record)
{
    int64_t time_ms = 0;
    timestamp_parse(record->ts, &time_ms);
    return time_ms;
}

bool record_is(const Record *record, const char *kind)
{
    return str_is(record->kind, kind);
}

static bool needs_no_escapes(Str name)
{
    for (size_t length = 0; name.len; name = str_skip(name, length)) {
        uint32_t code = 0;
        length = utf8_decode(name, &code);
        if (length == 0 || code < ' ' || code == '"' || code == '\\')
            return false;
    }
    return true;
}

Str record_name(Arena *arena, Str name)
{
    if (name.len <= LONGEST_NAME && needs_no_escapes(name))
        return name;
    return arena_format(arena, "~%.32s", sha256_hex(name).text);
}
