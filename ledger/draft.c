#include "ledger/draft.h"

#include "base/json/json_string.h"
#include "base/map.h"
#include "ledger/cut.h"
#include "ledger/record.h"
#include "ledger/redact/redact.h"

/* Anything deeper is stored as a string of its JSON, so that common tools can parse each line. */
enum { DEEPEST_STORED = 100, SALT_SIZE = 16, SHORTEST_SECRET_NUMBER = 6 };

/* Of a huge string only the start is stored, so only that, with a wide margin, is copied and
 * searched: the session's lock is held meanwhile. */
enum {
    SEARCHED_FIRST = 2 * RECORD_STRING_LIMIT,
    ENOUGH_TO_CUT = RECORD_STRING_LIMIT + RECORD_STRING_LIMIT / 2,
    HASHED_AT_ONCE = 16 << 10
};

/* What we work out from a call's input, with its variables expanded and its words taken apart. */
#define DERIVED_MEMBERS "paths world findings excepted arguments"

typedef struct {
    Home *home;
    Buf out;
    Redacted redacted;
    PartialStrings partial;
    size_t depth, deep_start;
} Cleaner;

Draft draft_new(Arena *arena, RecordKind kind, const char *source)
{
    return (Draft){.arena = arena,
                   .kind = kind,
                   .source = source,
                   .head = buf_new(arena),
                   .body = buf_new(arena)};
}

/* Describes the whole of a string: `start`, then `rest` as it stands between JSON's quotes. */
static void note_partial(Cleaner *cleaner, Str start, Str rest)
{
    PartialString *string = LIST_PUSH(cleaner->out.arena, &cleaner->partial);
    *string = (PartialString){.at = cleaner->out.len, .bytes = start.len};
    Hasher hasher;
    hasher_start(&hasher);
    hasher_add(&hasher, start);
    for (Buf piece = buf_new(cleaner->out.arena); rest.len; piece.len = 0) {
        json_read_text(&rest, HASHED_AT_ONCE, &piece);
        hasher_add(&hasher, buf_str(&piece));
        string->bytes += piece.len;
    }
    string->sha256 = digest_hex(hasher_finish(&hasher));
}

/* Markers may be far shorter than their secrets, and so pull later text into what is stored. */
static void add_huge_string(Cleaner *cleaner, Json token, Str field)
{
    Arena *arena = cleaner->out.arena;
    Str rest, redacted;
    size_t searched = SEARCHED_FIRST, own_bytes = cleaner->redacted.own_bytes;
    do {
        cleaner->redacted.own_bytes = own_bytes;
        Buf start = buf_new(arena);
        rest = json_raw_string(token);
        json_read_text(&rest, searched, &start);
        redacted = redact(cleaner->home, arena, field, buf_str(&start), &cleaner->redacted);
        searched *= 4;
    } while (rest.len && redacted.len < ENOUGH_TO_CUT);
    if (rest.len)
        note_partial(cleaner, redacted, rest);
    json_quote(&cleaner->out, redacted);
}

/* Returns its text, if that is short enough to be a name. */
static Str add_string(Cleaner *cleaner, Json token, Str field)
{
    if (token.len > SEARCHED_FIRST) {
        add_huge_string(cleaner, token, field);
        return STR("");
    }
    Arena *arena = cleaner->out.arena;
    Str text = json_string(arena, token);
    Str redacted = redact(cleaner->home, arena, field, text, &cleaner->redacted);
    if (redacted.ptr == text.ptr && json_string_is_clean(token))
        buf_add(&cleaner->out, json_source(token));
    else
        json_quote(&cleaner->out, redacted);
    return text;
}

static void quote_deep_value(Cleaner *cleaner)
{
    Buf *out = &cleaner->out;
    Str deep = arena_copy(out->arena, str_skip(buf_str(out), cleaner->deep_start));
    out->len = cleaner->deep_start;
    json_quote(out, deep);
}

static void add_punctuation(Cleaner *cleaner, char c)
{
    if ((c == '{' || c == '[') && ++cleaner->depth == DEEPEST_STORED)
        cleaner->deep_start = cleaner->out.len;
    buf_add_char(&cleaner->out, c);
    if ((c == '}' || c == ']') && cleaner->depth-- == DEEPEST_STORED)
        quote_deep_value(cleaner);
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

static Str within_limits(const Cleaner *cleaner)
{
    Buf whole = cleaner->out;
    const StrList *markers = &cleaner->redacted.markers;
    for (CutLimits limits = {RECORD_STRING_LIMIT, SIZE_MAX};; limits = cut_tighter(limits)) {
        Buf body = whole.len > limits.string
                       ? body_cut(whole.arena, json_written(&whole), &cleaner->partial, limits)
                       : whole;
        bool untouched = body.ptr == whole.ptr;
        if (markers->count)
            list_markers(&body, markers);
        if (body.len <= RECORD_BODY_LIMIT || untouched || limits.member == 0)
            return buf_str(&body);
    }
}

/* In the head, where no pattern reaches it. */
static void note_own_redaction(Draft *draft, const Cleaner *cleaner)
{
    if (cleaner->redacted.own_bytes == 0)
        return;
    json_put_int(&draft->head, "self_redacted", (int64_t)cleaner->redacted.own_bytes);
    if (json_exists(cleaner->home->managed_redaction))
        json_put_bool(&draft->head, "managed", true);
}

void draft_finish(Draft *draft, Home *home)
{
    if (draft->finished || draft->body.len == 0)
        return;
    unsigned char salt[SALT_SIZE];
    random_bytes(salt, sizeof salt);
    Cleaner cleaner = {
        .home = home, .out = buf_new(draft->arena), .redacted.earlier = draft->earlier};
    buf_reserve(&cleaner.out, (draft->body.len < RECORD_BODY_LIMIT ? draft->body.len : 0) + 64);
    buf_add(&cleaner.out, STR("{\"salt\":\""));
    buf_add_hex(&cleaner.out, salt, sizeof salt);
    buf_add(&cleaner.out, STR("\","));
    add_members(&cleaner, buf_str(&draft->body));
    json_close_object(&cleaner.out);
    draft->stored_body = within_limits(&cleaner);
    draft->body_sha256 = sha256_hex(draft->stored_body);
    note_own_redaction(draft, &cleaner);
    draft->finished = true;
}
