#include "ledger/cut.h"

#include "base/hash.h"
#include "base/text.h"

enum { SMALL_LIMIT = 1024, LARGE_MEMBER = 16 << 10, MOST_NOTES = 200, LONGEST_FIELD = 100 };

typedef struct {
    Buf out, notes;
    size_t limit, note_count;
} Cutter;

static void add_cut(Cutter *cutter, Json key, Str text, size_t limit)
{
    json_quote(&cutter->out, utf8_take(text, limit));
    if (text.len <= limit || cutter->note_count++ >= MOST_NOTES)
        return;
    json_open_object(&cutter->notes, NULL);
    json_put_str(&cutter->notes, "field", utf8_take(json_raw_string(key), LONGEST_FIELD));
    json_put_int(&cutter->notes, "bytes", (int64_t)text.len);
    json_put_text(&cutter->notes, "sha256", sha256_hex(text).text);
    json_close_object(&cutter->notes);
}

static void add_value(Cutter *cutter, Json key, Json value)
{
    Json previous = {0};
    Str rest = json_source(value);
    for (Json token; json_next_token(&rest, &token); previous = token) {
        if (token.ptr[0] == ':')
            key = previous;
        if (token.len > cutter->limit && json_kind(token) == JSON_STRING)
            add_cut(cutter, key, json_string(cutter->out.arena, token), cutter->limit);
        else
            buf_add(&cutter->out, json_source(token));
    }
}

Buf body_cut(Arena *arena, Json body, size_t limit)
{
    Cutter cutter = {.out = buf_new(arena), .notes = buf_new(arena), .limit = limit};
    json_open_object(&cutter.out, NULL);
    for (JsonCursor at = json_each(body); json_next(&at);) {
        json_put_key(&cutter.out, json_string(arena, at.key));
        if (limit < SMALL_LIMIT && at.value.len > LARGE_MEMBER)
            add_cut(&cutter, at.key, json_source(at.value), LARGE_MEMBER);
        else
            add_value(&cutter, at.key, at.value);
    }
    if (cutter.note_count) {
        json_open_array(&cutter.out, "cut");
        buf_add(&cutter.out, buf_str(&cutter.notes));
        json_close_array(&cutter.out);
    }
    json_close_object(&cutter.out);
    return cutter.out;
}
