#include "ledger/cut.h"

#include "base/text/text.h"

enum { SMALL_LIMIT = 1024, LARGE_MEMBER = 16 << 10, MOST_NOTES = 200, LONGEST_FIELD = 100 };

typedef struct {
    Buf out, notes;
    size_t limit, note_count;
    const char *body;
    const PartialStrings *partial;
    size_t partial_noted;
} Cutter;

static void add_note(Cutter *cutter, Json key, size_t bytes, DigestHex sha256)
{
    if (cutter->note_count++ >= MOST_NOTES)
        return;
    json_open_object(&cutter->notes, NULL);
    json_put_str(&cutter->notes, "field", utf8_take(json_raw_string(key), LONGEST_FIELD));
    json_put_int(&cutter->notes, "bytes", (int64_t)bytes);
    json_put_text(&cutter->notes, "sha256", sha256.text);
    json_close_object(&cutter->notes);
}

/* Notes the partial strings within `value`, and returns whether it is one itself. */
static bool note_partial(Cutter *cutter, Json key, Json value)
{
    size_t start = (size_t)(value.ptr - cutter->body);
    bool is_one = false;
    for (; cutter->partial_noted < cutter->partial->count; cutter->partial_noted++) {
        const PartialString *string = &cutter->partial->items[cutter->partial_noted];
        if (string->at >= start + value.len)
            break;
        add_note(cutter, key, string->bytes, string->sha256);
        is_one |= string->at == start;
    }
    return is_one;
}

/* `text` is what `value` holds, or its source. */
static void add_cut(Cutter *cutter, Json key, Json value, Str text, size_t limit)
{
    json_quote(&cutter->out, utf8_take(text, limit));
    if (!note_partial(cutter, key, value) && text.len > limit)
        add_note(cutter, key, text.len, sha256_hex(text));
}

static void add_value(Cutter *cutter, Json key, Json value)
{
    Json previous = {0};
    Str rest = json_source(value);
    for (Json token; json_next_token(&rest, &token); previous = token) {
        if (token.ptr[0] == ':')
            key = previous;
        if (token.len > cutter->limit && json_kind(token) == JSON_STRING)
            add_cut(cutter, key, token, json_string(cutter->out.arena, token), cutter->limit);
        else
            buf_add(&cutter->out, json_source(token));
    }
}

Buf body_cut(Arena *arena, Json body, const PartialStrings *partial, size_t limit)
{
    Cutter cutter = {.out = buf_new(arena),
                     .notes = buf_new(arena),
                     .limit = limit,
                     .body = body.ptr,
                     .partial = partial};
    json_open_object(&cutter.out, NULL);
    for (JsonCursor at = json_each(body); json_next(&at);) {
        json_put_key(&cutter.out, json_string(arena, at.key));
        if (limit < SMALL_LIMIT && at.value.len > LARGE_MEMBER &&
            json_kind(at.value) != JSON_STRING)
            add_cut(&cutter, at.key, at.value, json_source(at.value), LARGE_MEMBER);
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
