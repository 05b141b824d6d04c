#include "ledger/draft.h"

#include "base/map.h"
#include "ledger/cut.h"
#include "ledger/record.h"
#include "ledger/redact.h"

/* Anything deeper is stored as a string of its JSON, so that common tools can parse each line. */
enum { DEEPEST_STORED = 100, SALT_SIZE = 16, SHORTEST_SECRET_NUMBER = 6 };

/* What we work out from a call's input, with its variables expanded and its words taken apart. */
#define DERIVED_MEMBERS "paths world findings excepted arguments"

typedef struct {
    Home *home;
    Buf out;
    Redacted redacted;
    size_t depth, deep_start;
} Cleaner;

Draft draft_new(Arena *arena, const char *kind, const char *source)
{
    return (Draft){.arena = arena,
                   .kind = kind,
                   .source = source,
                   .head = buf_new(arena),
                   .body = buf_new(arena)};
}

/* Of a huge string only the start is stored, so only that, with a wide margin, is searched: the
 * session's lock is held meanwhile. */
static Str redact_what_stays(Cleaner *cleaner, Str field, Str text)
{
    Arena *arena = cleaner->out.arena;
    for (size_t searched = 2 * (size_t)RECORD_STRING_LIMIT;; searched *= 4) {
        Str start = str_take(text, searched);
        Str redacted = redact(cleaner->home, arena, field, start, &cleaner->redacted);
        if (redacted.ptr == start.ptr)
            return text;
        if (start.len == text.len)
            return redacted;
        if (redacted.len >= RECORD_STRING_LIMIT + RECORD_STRING_LIMIT / 2) {
            Buf whole = buf_new(arena);
            buf_add(&whole, redacted);
            buf_add(&whole, str_skip(text, searched));
            return buf_str(&whole);
        }
    }
}

static Str add_string(Cleaner *cleaner, Json token, Str field)
{
    Arena *arena = cleaner->out.arena;
    Str text = json_string(arena, token);
    Str redacted = redact_what_stays(cleaner, field, text);
    if (redacted.ptr == text.ptr && json_string_is_clean(token))
        buf_add(&cleaner->out, json_source(token));
    else
        json_quote(&cleaner->out, redacted);
    return text;
}

static void add_punctuation(Cleaner *cleaner, char c)
{
    Buf *out = &cleaner->out;
    if ((c == '{' || c == '[') && ++cleaner->depth == DEEPEST_STORED)
        cleaner->deep_start = out->len;
    buf_add_char(out, c);
    if ((c == '}' || c == ']') && cleaner->depth-- == DEEPEST_STORED) {
        Str deep = arena_copy(out->arena, str_skip(buf_str(out), cleaner->deep_start));
        out->len = cleaner->deep_start;
        json_quote(out, deep);
    }
}

/* A card number or a PIN may come as a number, and its marker is then a string. */
static void add_number(Cleaner *cleaner, Str number, Str field)
{
    Str redacted = redact(cleaner->home, cleaner->out.arena, field, number, &cleaner->redacted);
    if (redacted.ptr == number.ptr)
        buf_add(&cleaner->out, number);
    else
        json_quote(&cleaner->out, redacted);
}

/* The name that the token after `separator` goes by, given the last two strings: its key; the name
 * in {"name":"DB_PASSWORD","value":…}; or the option in ["--password",…]. */
static Str field_after(char separator, Str last, Str before_last)
{
    if (separator == ':')
        return str_eq_nocase(last, STR("value")) ? before_last : last;
    return separator == ',' && str_starts(last, STR("--")) ? last : (Str){0};
}

static void add_members(Cleaner *cleaner, Str members)
{
    Str last = {0}, before_last = {0}, field = {0};
    for (Json token; json_next_token(&members, &token);) {
        if (token.ptr[0] == '"') {
            bool is_key = str_starts(members, STR(":"));
            before_last = last;
            last = add_string(cleaner, token, is_key ? (Str){0} : field);
        } else if (token.len == 1) {
            add_punctuation(cleaner, token.ptr[0]);
        } else if (token.len >= SHORTEST_SECRET_NUMBER && is_digit(token.ptr[0])) {
            add_number(cleaner, json_source(token), field);
        } else {
            buf_add(&cleaner->out, json_source(token));
        }
        if (token.ptr[0] == ':' && cleaner->depth == 0)
            cleaner->redacted.follows_secrets =
                cleaner->redacted.secrets.count && str_in(last, DERIVED_MEMBERS);
        field = field_after(token.ptr[0], last, before_last);
    }
}

/* Lists the markers that we put in and that no cut took out, so that a forged one stands out. */
static void list_markers(Buf *body, const StrList *markers)
{
    Map real = map_new(body->arena);
    for (size_t i = 0; i < markers->count; i++)
        map_put(&real, markers->items[i]);
    StrList present = {0};
    Str rest = buf_str(body);
    while ((rest = str_skip(rest, str_find(rest, REDACTION_OPENING))).len) {
        MapEntry *entry = map_find(&real, str_take(rest, redaction_marker_length(rest)));
        if (entry && entry->number++ == 0)
            str_list_add(body->arena, &present, entry->key);
        rest = str_skip(rest, 1);
    }
    body->len--;
    json_put_list(body, "redacted", &present);
    json_close_object(body);
}

static Str within_limits(Buf whole, const StrList *markers)
{
    for (size_t limit = RECORD_STRING_LIMIT;; limit /= 4) {
        Buf body = whole.len > limit ? body_cut(whole.arena, json_written(&whole), limit) : whole;
        bool untouched = body.ptr == whole.ptr;
        if (markers->count)
            list_markers(&body, markers);
        if (body.len <= RECORD_BODY_LIMIT || untouched)
            return buf_str(&body);
    }
}

void draft_finish(Draft *draft, Home *home)
{
    if (draft->finished || draft->body.len == 0)
        return;
    unsigned char salt[SALT_SIZE];
    random_bytes(salt, sizeof salt);
    Cleaner cleaner = {.home = home, .out = buf_new(draft->arena)};
    buf_reserve(&cleaner.out, draft->body.len + 64);
    buf_add(&cleaner.out, STR("{\"salt\":\""));
    buf_add_hex(&cleaner.out, salt, sizeof salt);
    buf_add(&cleaner.out, STR("\","));
    add_members(&cleaner, buf_str(&draft->body));
    json_close_object(&cleaner.out);
    draft->stored_body = within_limits(cleaner.out, &cleaner.redacted.markers);
    draft->body_sha256 = sha256_hex(draft->stored_body);
    draft->finished = true;
}
