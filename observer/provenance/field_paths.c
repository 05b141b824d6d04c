#include "observer/provenance/field_paths.h"

#include <string.h>

#include "base/text/buf.h"
#include "base/text/text.h"

#define PATTERNS "v.field"

enum {
    POSITION_BITS = 19,
    POSITION_MASK = (1 << POSITION_BITS) - 1,
    POSITIONS = 2,
    LONGEST_PATH = 240,
    POSITION_MARK = '\x01'
};

/* A pattern's text lies in facts, 16 bytes to each, and ends with a NUL. */
typedef struct {
    int64_t record_offset;
    int32_t pattern, start;
} PieceKey;

static Str key_bytes(const PieceKey *key)
{
    return (Str){(const char *)key, sizeof *key};
}

static bool is_position(Str part, int64_t *position)
{
    return part.len && is_digit(part.ptr[0]) && (part.ptr[0] != '0' || part.len == 1) &&
           str_to_int(part, position) && *position <= POSITION_MASK;
}

static void note_pattern(Session *session, PieceKey key, Str pattern)
{
    for (; (size_t)key.start <= pattern.len; key.start += sizeof(Fact)) {
        Str text = str_take(str_skip(pattern, (size_t)key.start), sizeof(Fact));
        Fact piece = {0};
        memcpy(&piece, text.ptr, text.len);
        session_note(session, PATTERNS, key_bytes(&key), piece);
    }
}

int64_t field_path_note(Session *session, Map *patterns, int64_t record_offset, Str path)
{
    char text[LONGEST_PATH + 1];
    size_t length = 0;
    int64_t positions = 0, position;
    int count = 0;
    path = utf8_take(path, LONGEST_PATH);
    for (Str part; str_next(&path, '.', &part); text[length++] = '.') {
        if (count < POSITIONS && is_position(part, &position)) {
            positions |= position << POSITION_BITS * count++;
            text[length++] = POSITION_MARK;
            continue;
        }
        for (size_t i = 0; i < part.len; i++)
            text[length++] = (unsigned char)part.ptr[i] <= POSITION_MARK ? '?' : part.ptr[i];
    }
    Str pattern = {text, length - (length > 0)};
    MapEntry *entry = map_put(patterns, pattern);
    if (entry->number == 0) {
        entry->number = (int64_t)patterns->entries.count;
        note_pattern(session, (PieceKey){record_offset, (int32_t)entry->number, 0}, pattern);
    }
    return entry->number << POSITION_BITS * POSITIONS | positions;
}

Str field_path_find(Session *session, Arena *arena, int64_t record_offset, int64_t locator)
{
    Buf path = buf_new(arena);
    PieceKey key = {record_offset, (int32_t)(locator >> POSITION_BITS * POSITIONS), 0};
    for (Fact piece; session_fact(session, PATTERNS, key_bytes(&key), &piece);
         key.start += sizeof piece) {
        const char *text = (const char *)&piece;
        for (size_t i = 0; i < sizeof piece; i++) {
            if (text[i] == '\0')
                return buf_str(&path);
            if (text[i] != POSITION_MARK) {
                buf_add_char(&path, text[i]);
                continue;
            }
            buf_add_int(&path, locator & POSITION_MASK);
            locator >>= POSITION_BITS;
        }
    }
    return buf_str(&path);
}
