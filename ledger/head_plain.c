#include <string.h>

#include "base/hash.h"
#include "ledger/head.h"

#define IS(text, literal)                                                                          \
    ((text).len == sizeof(literal) - 1 && !memcmp((text).ptr, literal, sizeof(literal) - 1))
#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* A line goes on for longer than ROOM after its head, so that much can be read past `end`. */
enum { LONGEST_NESTED = 512, LONGEST_NUMBER = 18, ROOM = 64 };

typedef struct {
    const char *at, *end;
    HeadMembers *members;
    uint64_t key_bits; /* a filter, so that keys are rarely compared */
} Cursor;

/* The first quote, backslash or control character from `at` on, or somewhere past `end`. */
static inline const char *end_of_plain(const char *at, const char *end)
{
    for (uint64_t word; at < end; at += sizeof word) {
        memcpy(&word, at, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
        word = __builtin_bswap64(word);
#endif
        /* Flipping that bit moves the quote, and nothing else, down among the controls. */
        uint64_t low = (word ^ EACH_BYTE(2)) - EACH_BYTE(' ' + 1);
        uint64_t backslash = (word ^ EACH_BYTE('\\')) - EACH_BYTE(1);
        uint64_t found = (low | backslash) & ~word & EACH_BYTE(0x80);
        if (found)
            return at + __builtin_ctzll(found) / 8;
    }
    return at;
}

static inline bool take_key(Cursor *cursor, Str *key)
{
    const char *start = cursor->at + 1, *quote = end_of_plain(start, cursor->end);
    if (quote >= cursor->end || start[-1] != '"' || quote[0] != '"' || quote[1] != ':')
        return false;
    cursor->at = quote + 2;
    *key = (Str){start, (size_t)(quote - start)};
    return true;
}

static inline bool take_value(Cursor *cursor, Json *value)
{
    const char *start = cursor->at, *after = start;
    if (*start == '"') {
        after = end_of_plain(start + 1, cursor->end);
        if (*after++ != '"')
            return false;
    } else if (is_digit(*start)) {
        while (is_digit(*after) && after - start < (*start == '0' ? 1 : LONGEST_NUMBER))
            after++;
    } else if (start[0] == '[' && start[1] == ']') {
        after += 2;
    } else {
        Str rest = start < cursor->end ? str_take(str_between(start, cursor->end), LONGEST_NESTED)
                                       : STR("");
        if (!json_parse_next(&rest, value, NULL) || value->ptr != start ||
            (*start != 't' && (!json_parse_unambiguous(json_source(*value), value, NULL) ||
                               str_contains(json_source(*value), STR("hash")))))
            return false;
        after += value->len;
    }
    *value = (Json){start, (size_t)(after - start)};
    cursor->at = after + 1;
    return after < cursor->end && *after == ',';
}

static inline bool add_member(Cursor *cursor, Str key, Json value)
{
    HeadMembers *members = cursor->members;
    size_t mixed = key.len * 7 + (size_t)(unsigned char)key.ptr[0] * 3 +
                   (unsigned char)*(key.ptr + key.len - 1);
    uint64_t bit = UINT64_C(1) << mixed % 64;
    for (size_t i = 0; (cursor->key_bits & bit) && i < members->count; i++)
        if (members->keys[i].len == key.len && str_eq(members->keys[i], key))
            return false;
    if (members->count == MOST_HEAD_MEMBERS)
        return false;
    cursor->key_bits |= bit;
    members->keys[members->count] = key;
    members->values[members->count++] = value;
    return true;
}

static inline bool keep_member(Record *record, Str key, Json value)
{
    Str text = value.ptr[0] == '"' ? (Str){value.ptr + 1, value.len - 2} : STR("");
#define FIELD(name) IS(key, #name) ? &record->name:
    Str *field = HEAD_TEXT_FIELDS(FIELD) NULL;
#undef FIELD
    if (field)
        *field = text;
    else if (IS(key, "rules"))
        record->rules = value;
    return field || !IS(key, "body");
}

static bool read_head(Str line, Record *record, HeadMembers *members)
{
    Cursor cursor = {line.ptr + 1, line.ptr + str_take(line, RECORD_HEAD_LIMIT).len - ROOM, members,
                     0};
    Str key = {0};
    Json value;
    while (take_key(&cursor, &key) && !IS(key, "hash"))
        if (!take_value(&cursor, &value) || !add_member(&cursor, key, value) ||
            !keep_member(record, key, value))
            return false;
    if (!IS(key, "hash") || *cursor.at != '"' || members->count < 2)
        return false;
    record->head = (Str){line.ptr, (size_t)(key.ptr - line.ptr) - 2};
    record->hash = str_take(str_between(cursor.at + 1, line.ptr + line.len), DIGEST_HEX_LENGTH);
    record->version = json_int(members->values[0], -1);
    record->seq = json_int(members->values[1], -1);
    Digest digest;
    return IS(members->keys[0], "v") && IS(members->keys[1], "seq") && record->version >= 0 &&
           record->seq >= 0 && digest_from_hex(record->hash, &digest);
}

bool head_read_plain(Str start, Record *record, HeadMembers *members)
{
    *record = (Record){0};
    members->count = 0;
    if (start.len > ROOM && start.ptr[0] == '{' && read_head(start, record, members))
        return true;
    members->count = 0;
    return false;
}
