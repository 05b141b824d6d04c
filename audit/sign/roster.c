#include "audit/sign/roster.h"

#include "base/system/clock.h"
#include "base/system/file.h"

Roster roster_new(Arena *arena)
{
    return (Roster){
        .labels = map_new(arena), .retired = map_new(arena), .acknowledged = map_new(arena)};
}

static Str next_word(Str *rest)
{
    size_t end = 0;
    while (end < rest->len && !is_space(rest->ptr[end]))
        end++;
    Str word = str_take(*rest, end);
    *rest = str_trim(str_skip(*rest, end));
    return word;
}

static bool add_retirement(Roster *roster, Str rest, Error *error)
{
    Str origin = next_word(&rest);
    int64_t time_ms = 0;
    if (!timestamp_parse(next_word(&rest), &time_ms) || time_ms <= 0)
        return fail(error, "a retirement reads: retired ORIGIN 2027-01-31");
    map_put(&roster->retired, origin)->number = time_ms;
    return true;
}

static bool add_acknowledgement(Roster *roster, Str rest, Error *error)
{
    Digest object;
    if (!digest_from_hex(arena_lowercase(roster->labels.arena, next_word(&rest)), &object))
        return fail(error, "an acknowledgement reads: acknowledged SHA256, in 64 hex digits");
    map_put(&roster->acknowledged, digest_bytes(&object));
    return true;
}

bool roster_acknowledges(const Roster *roster, Digest object)
{
    return map_find(&roster->acknowledged, digest_bytes(&object)) != NULL;
}

bool roster_add_line(Roster *roster, Str line, Error *error)
{
    Arena *arena = roster->labels.arena;
    Str first = next_word(&line);
    if (str_eq_nocase(first, STR("retired")))
        return add_retirement(roster, line, error);
    if (str_eq_nocase(first, STR("acknowledged")))
        return add_acknowledgement(roster, line, error);
    PublicKey key;
    if (!public_key_parse(arena, arena_copy(arena, first), &key, error))
        return false;
    *LIST_PUSH(arena, &roster->keys) = key;
    Str label = str_trim(str_take(line, str_find_char(line, '#')));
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
