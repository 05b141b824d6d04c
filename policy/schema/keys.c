#include "policy/schema/keys.h"

static const Key *table_at(size_t position)
{
    const Key *tables[] = {core_keys,  gate_keys,   provenance_keys, claims_keys,
                           audit_keys, review_keys, keep_keys};
    return position < COUNT_OF(tables) ? tables[position] : NULL;
}

static bool is_directly_in(const Key *key, Str section)
{
    Str path = str_from(key->path);
    if (section.len && !(str_eat(&path, section) && str_eat(&path, STR("."))))
        return false;
    return !str_has_char(path, '.');
}

KeyCursor keys_in(Str path)
{
    return (KeyCursor){.section = path};
}

bool key_next(KeyCursor *cursor)
{
    cursor->key = cursor->key ? cursor->key + 1 : table_at(cursor->table);
    while (cursor->key) {
        if (!cursor->key->path[0])
            cursor->key = table_at(++cursor->table);
        else if (is_directly_in(cursor->key, cursor->section))
            return true;
        else
            cursor->key++;
    }
    return false;
}

const Key *key_find(Str path, Str name)
{
    for (KeyCursor at = keys_in(path); key_next(&at);)
        if (str_eq(key_name(at.key), name))
            return at.key;
    return NULL;
}

Str key_name(const Key *key)
{
    Str path = str_from(key->path);
    size_t dot = str_find_last_char(path, '.');
    return dot == STR_NOT_FOUND ? path : str_skip(path, dot + 1);
}

bool key_names_tools(const Key *key)
{
    return key->type == KEY_REGEX && key->shape == SHAPE_ONE &&
           str_in(key_name(key), "tool require enforce");
}
