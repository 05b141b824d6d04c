#include "base/json/json_digest.h"

#include <stdlib.h>
#include <string.h>

enum { LONG_STRING = 64 << 10 };

static void absorb(Arena *arena, Hasher *hasher, Json token, Str *rest);

static void absorb_text(Hasher *hasher, char tag, Str text)
{
    char prefix[9] = {tag};
    for (size_t i = 1; i < sizeof prefix; i++)
        prefix[i] = (char)((uint64_t)text.len >> (8 * (i - 1)));
    hasher_add(hasher, (Str){prefix, sizeof prefix});
    hasher_add(hasher, text);
}

/* The copy of a long string is let go at once. */
static void absorb_string(Arena *arena, Hasher *hasher, Json string)
{
    Arena own = {0};
    absorb_text(hasher, '"', json_string(string.len > LONG_STRING ? &own : arena, string));
    arena_free(&own);
}

/* The next token that is no separator; false at the end of the container. */
static bool next_inside(Str *rest, Json *token)
{
    while (json_next_token(rest, token))
        if (token->ptr[0] != ',' && token->ptr[0] != ':')
            return token->ptr[0] != '}' && token->ptr[0] != ']';
    return false;
}

static int compare_digests(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Digest));
}

static void absorb_object(Arena *arena, Hasher *hasher, Str *rest)
{
    LIST(Digest) members = {0};
    for (Json key, value; next_inside(rest, &key) && next_inside(rest, &value);) {
        Hasher member;
        hasher_start(&member);
        absorb(arena, &member, key, rest);
        absorb(arena, &member, value, rest);
        *LIST_PUSH(arena, &members) = hasher_finish(&member);
    }
    if (members.count > 1)
        qsort(members.items, members.count, sizeof(Digest), compare_digests);
    absorb_text(hasher, '{', (Str){(const char *)members.items, members.count * sizeof(Digest)});
}

static void absorb(Arena *arena, Hasher *hasher, Json token, Str *rest)
{
    if (token.ptr[0] == '{') {
        absorb_object(arena, hasher, rest);
    } else if (token.ptr[0] == '[') {
        hasher_add(hasher, STR("["));
        for (Json item; next_inside(rest, &item);)
            absorb(arena, hasher, item, rest);
        hasher_add(hasher, STR("]"));
    } else if (token.ptr[0] == '"') {
        absorb_string(arena, hasher, token);
    } else {
        absorb_text(hasher, '#', json_source(token));
    }
}

Digest json_digest(Arena *arena, Json value)
{
    Hasher hasher;
    hasher_start(&hasher);
    Str rest = json_source(value);
    Json first;
    if (json_next_token(&rest, &first))
        absorb(arena, &hasher, first, &rest);
    return hasher_finish(&hasher);
}
