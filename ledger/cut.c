#include "ledger/cut.h"

#include "base/text/text.h"
#include "ledger/record.h"

enum { SHORTEST_STRING_LIMIT = 1024, MOST_NOTES = 200, LONGEST_FIELD = 100 };

typedef struct {
    Buf out, notes;
    CutLimits limits;
    size_t note_count;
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

/* `text` is what a string holds, or the digits of an endless number. */
static void add_cut(Cutter *cutter, Json key, Json token, Str text)
{
    json_quote(&cutter->out, utf8_take(text, cutter->limits.string));
    if (!note_partial(cutter, key, token) && text.len > cutter->limits.string)
        add_note(cutter, key, text.len, sha256_hex(text));
}

/* A value that is too long ends after one of its items, at whatever depth, and stays valid JSON. */
static void add_member(Cutter *cutter, Json name, Json value)
{
    Buf *out = &cutter->out, closers = buf_new(out->arena);
    size_t start = out->len;
    Json key = name, previous = {0};
    Str rest = json_source(value);
    for (Json token; json_next_token(&rest, &token); previous = token) {
        char first = token.ptr[0];
        if (first == ',' && out->len - start > cutter->limits.member)
            break;
        if (first == ':')
            key = previous;
        else if (first == '{' || first == '[')
            buf_add_char(&closers, first == '{' ? '}' : ']');
        else if (first == '}' || first == ']')
            closers.len--;
        if (token.len > cutter->limits.string && first == '"')
            add_cut(cutter, key, token, json_string(out->arena, token));
        else if (token.len > cutter->limits.string)
            add_cut(cutter, key, token, json_source(token));
        else
            buf_add(out, json_source(token));
    }
    if (closers.len == 0)
        return;
    while (closers.len)
        buf_add_char(out, closers.ptr[--closers.len]);
    note_partial(cutter, name, value);
    if (cutter->note_count >= MOST_NOTES) /* this note is not one to leave out */
        cutter->note_count = MOST_NOTES - 1;
    add_note(cutter, name, value.len, sha256_hex(json_source(value)));
}

Buf body_cut(Arena *arena, Json body, const PartialStrings *partial, CutLimits limits)
{
    Cutter cutter = {.out = buf_new(arena),
                     .notes = buf_new(arena),
                     .limits = limits,
                     .body = body.ptr,
                     .partial = partial};
    json_open_object(&cutter.out, NULL);
    for (JsonCursor at = json_each(body); json_next(&at);) {
        json_put_key(&cutter.out, json_string(arena, at.key));
        add_member(&cutter, at.key, at.value);
    }
    if (cutter.note_count) {
        json_open_array(&cutter.out, "cut");
        buf_add(&cutter.out, buf_str(&cutter.notes));
        json_close_array(&cutter.out);
    }
    json_close_object(&cutter.out);
    return cutter.out;
}

CutLimits cut_tighter(CutLimits limits)
{
    if (limits.string > SHORTEST_STRING_LIMIT)
        return (CutLimits){limits.string / 4, limits.member};
    size_t member = limits.member < RECORD_BODY_LIMIT ? limits.member : RECORD_BODY_LIMIT;
    return (CutLimits){limits.string, member / 4 * 3};
}
