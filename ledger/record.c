#include "ledger/record.h"

#include "base/hash.h"
#include "base/json/json_string.h"
#include "base/system/clock.h"
#include "base/text/text.h"
#include "ledger/head.h"

#define BODY_KEY STR("\",\"body\":")

enum { LONGEST_NAME = 200 };

static bool read_head(Str start, Record *record, HeadMembers *members, Error *error)
{
    return head_read_plain(start, record, members) || head_read_any(start, record, error);
}

bool record_parse_head(Str start, Record *record, Error *error)
{
    HeadMembers members;
    return read_head(start, record, &members, error);
}

bool record_parse_members(Str line, Record *record, HeadMembers *members, Error *error)
{
    if (!read_head(line, record, members, error))
        return false;
    record->line = line;
    Str rest = str_between(record->hash.ptr + record->hash.len, line.ptr + line.len);
    if (str_eq(rest, STR("\"}")))
        return true;
    if (!str_eat(&rest, BODY_KEY) || rest.len < 2 || rest.ptr[rest.len - 1] != '}')
        return fail(error, "what follows its hash is not a body");
    record->body = str_take(rest, rest.len - 1);
    return true;
}

bool record_parse(Str line, Record *record, Error *error)
{
    HeadMembers members;
    return record_parse_members(line, record, &members, error);
}

Json record_head(const Record *record, const char *key)
{
    return record->head.len ? json_get(head_view(record), key) : (Json){0};
}

Json head_member(const Record *record, const HeadMembers *members, const char *key)
{
    Str wanted = str_from(key);
    for (size_t i = 0; i < members->count; i++)
        if (members->keys[i].len == wanted.len && members->keys[i].ptr[0] == key[0] &&
            str_eq(members->keys[i], wanted))
            return members->values[i];
    return members->count ? (Json){0} : record_head(record, key);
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

bool record_is(const Record *record, RecordKind kinds)
{
    return kind_is(record->kind, kinds);
}

bool record_was_refused(const Record *record)
{
    return str_is(json_source(record_head(record, "ran")), "false");
}

bool record_tells_of_unread(const Record *record)
{
    return (str_is(record->event, "end") && record_is(record, KIND_SESSION)) ||
           (str_is(record->event, "read") && record_is(record, KIND_DETAIL));
}

static bool needs_no_escapes(Str name)
{
    for (size_t length = 0; (name = str_skip(name, json_plain_run(name, true))).len;
         name = str_skip(name, length)) {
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
