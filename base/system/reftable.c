#include "base/system/reftable.h"

#include "base/text/buf.h"

enum { DELETED, ONE_ID, TWO_IDS, SYMBOLIC };

static Str take(Str *rest, size_t count)
{
    Str taken = str_take(*rest, count);
    *rest = str_skip(*rest, count);
    return taken;
}

static size_t big_endian(Str bytes)
{
    size_t number = 0;
    for (size_t i = 0; i < bytes.len; i++)
        number = number << 8 | (unsigned char)bytes.ptr[i];
    return number;
}

/* Seven bits a byte, high ones first; each further byte also adds one. */
static size_t take_varint(Str *rest)
{
    size_t byte = big_endian(take(rest, 1)), number = byte & 0x7F;
    while (byte & 0x80) {
        byte = big_endian(take(rest, 1));
        number = (number + 1) << 7 | (byte & 0x7F);
    }
    return number;
}

/* Each record's name starts with some of the one before. */
static bool find_in_block(Arena *arena, Str records, size_t id_size, Str wanted, Str *value)
{
    Buf name = buf_new(arena), found = buf_new(arena);
    while (records.len > 0) {
        size_t shared = take_varint(&records), head = take_varint(&records), type = head & 7;
        if (shared > name.len || type > SYMBOLIC)
            return false;
        name.len = shared;
        buf_add(&name, take(&records, head >> 3));
        take_varint(&records); /* when it was updated */
        size_t size = type == SYMBOLIC ? take_varint(&records) : type * id_size;
        Str content = take(&records, size);
        if (content.len < size || !str_eq(buf_str(&name), wanted))
            continue;
        if (type == SYMBOLIC)
            buf_format(&found, "ref: %.*s", STR_ARG(content));
        else if (type != DELETED)
            buf_add_hex(&found, content.ptr, id_size);
        *value = buf_str(&found);
        return true;
    }
    return false;
}

bool reftable_find(Arena *arena, Str table, Str name, Str *value)
{
    bool second_version = str_starts(table, STR("REFT\2"));
    if (!second_version && !str_starts(table, STR("REFT\1")))
        return false;
    size_t id_size = second_version && str_starts(str_skip(table, 24), STR("s256")) ? 32 : 20;
    /* The first block's length counts the file's header too. */
    for (size_t header = second_version ? 28 : 24; str_starts(str_skip(table, header), STR("r"));
         header = 0) {
        size_t length = big_endian(str_take(str_skip(table, header + 1), 3));
        Str block = str_skip(take(&table, length), header + 4);
        if (block.len < 2)
            return false;
        size_t trailer = 2 + 3 * big_endian(str_skip(block, block.len - 2));
        if (trailer <= block.len &&
            find_in_block(arena, str_take(block, block.len - trailer), id_size, name, value))
            return true;
        while (str_eat(&table, STR("\0")))
            continue;
    }
    return false;
}
