#include "audit/sign/roster.h"

#include "base/system/file.h"

Roster roster_new(Arena *arena)
{
    return (Roster){.labels = map_new(arena)};
}

bool roster_add_line(Roster *roster, Str line, Error *error)
{
    Arena *arena = roster->labels.arena;
    size_t end = 0;
    while (end < line.len && !is_space(line.ptr[end]))
        end++;
    PublicKey key;
    if (!public_key_parse(arena, arena_copy(arena, str_take(line, end)), &key, error))
        return false;
    *LIST_PUSH(arena, &roster->keys) = key;
    Str label = str_skip(line, end);
    label = str_trim(str_take(label, str_find_char(label, '#')));
    MapEntry *entry = map_put(&roster->labels, key.name);
    if (label.len || !entry->value)
        entry->value = (char *)arena_cstr(arena, label);
    return true;
}

bool roster_add_text(Roster *roster, Str text, Error *error)
{
    size_t number = 0;
    char line_end = str_has_char(text, '\n') ? '\n' : '\r';
    for (Str rest = str_without_bom(text), line; str_next(&rest, line_end, &line);) {
        number++;
        line = str_trim(line);
        if (line.len && line.ptr[0] != '#' && !roster_add_line(roster, line, error))
            return fail_within(error, "line %zu", number);
    }
    return true;
}

bool roster_add_file(Roster *roster, const char *path, Error *error)
{
    Str text;
    size_t before = roster->keys.count;
    if (!file_read(roster->labels.arena, path, ROSTER_LIMIT, &text, error))
        return false;
    if (!roster_add_text(roster, text, error))
        return fail_within(error, "%s", path);
    return roster->keys.count > before || fail(error, "%s holds no key", path);
}
