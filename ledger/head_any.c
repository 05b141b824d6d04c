#include <string.h>

#include "base/hash.h"
#include "ledger/head.h"

#define HASH_KEY STR(",\"hash\":\"")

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
#define FIELD(name) json_is(key, #name) ? &record->name:
    return HEAD_TEXT_FIELDS(FIELD) NULL;
#undef FIELD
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

bool head_read_any(Str start, Record *record, Error *error)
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
