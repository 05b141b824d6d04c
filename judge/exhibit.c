#include "judge/exhibit.h"

#include <stdlib.h>

#include "base/text/utf8.h"
#include "judge/testimony.h"

/* A value may stand in a menu before it stands in the sentence that matters. */
enum { LEAST_KEPT = 64, LEAST_TRIMMED = 32, PLACES_OF_A_VALUE = 3 };

typedef LIST(size_t) Offsets;

static size_t character_start(Str text, size_t at)
{
    while (at < text.len && (text.ptr[at] & 0xC0) == 0x80)
        at++;
    return at < text.len ? at : text.len;
}

/* Shows `from` to `to`, after a note of what lies between that and *shown. */
static void put_stretch(Buf *out, Str text, size_t *shown, size_t from, size_t to)
{
    from = character_start(text, from > *shown ? from : *shown);
    to = character_start(text, to);
    if (to <= *shown)
        return;
    if (from > *shown)
        buf_format(out, "\\n[... %zu bytes trimmed ...]\\n", from - *shown);
    testimony_escape(out, str_skip(str_take(text, to), from));
    *shown = to;
}

/* Keeps half of `limit` at each end, and as much again around each of `places`. */
static void put_around(Buf *out, const char *key, Str text, size_t limit, Offsets places)
{
    if (!text.len)
        return;
    size_t shown = 0, reach = limit / 4;
    buf_format(out, ",\"%s\":\"", key);
    put_stretch(out, text, &shown, 0, text.len > limit + LEAST_TRIMMED ? limit / 2 : text.len);
    size_t tail = text.len > limit + LEAST_TRIMMED ? text.len - limit / 2 : text.len;
    for (size_t i = 0; i < places.count; i++) {
        size_t from = places.items[i] > reach ? places.items[i] - reach : 0;
        put_stretch(out, text, &shown, from < tail ? from : tail, places.items[i] + reach);
    }
    put_stretch(out, text, &shown, tail, text.len);
    buf_add_char(out, '"');
}

void exhibit_put(Buf *out, const char *key, Str text, size_t limit)
{
    put_around(out, key, text, limit, (Offsets){0});
}

static bool add_places(Arena *arena, Offsets *places, Str text, Str value)
{
    size_t from = 0, found = 0;
    for (size_t at; value.len && found < PLACES_OF_A_VALUE &&
                    (at = str_find(str_skip(text, from), value)) != STR_NOT_FOUND;
         found++) {
        *LIST_PUSH(arena, places) = from + at;
        from += at + value.len;
    }
    return found > 0;
}

static int ascending(const void *a, const void *b)
{
    size_t left = *(const size_t *)a, right = *(const size_t *)b;
    return (left > right) - (left < right);
}

/* The source may have less than the call: an address without its scheme or its query, only its
 * host, or a file's name without its folder. */
static Offsets places_of(Arena *arena, Str text, const StrList *values)
{
    Offsets places = {0};
    text = values->count ? arena_lowercase(arena, text) : text;
    for (size_t i = 0; i < values->count; i++) {
        Str value = arena_lowercase(arena, values->items[i]);
        size_t scheme = str_find(value, STR("://"));
        value = scheme == STR_NOT_FOUND ? value : str_skip(value, scheme + 3);
        Str spellings[] = {value, str_take(value, str_find_char(value, '?')),
                           scheme == STR_NOT_FOUND
                               ? str_skip(value, str_find_last_char(value, '/') + 1)
                               : str_take(value, str_find_char(value, '/'))};
        for (size_t j = 0; j < COUNT_OF(spellings); j++)
            if (add_places(arena, &places, text, spellings[j]))
                break;
    }
    if (places.count)
        qsort(places.items, places.count, sizeof *places.items, ascending);
    return places;
}

void exhibit_set_text(Arena *arena, Exhibit *exhibit, Str text, size_t limit, size_t line_limit)
{
    Arena scratch = {0};
    Offsets places = places_of(&scratch, text, &exhibit->supplied);
    Buf line = buf_new(&scratch);
    for (;; line.len = 0) {
        buf_add(&line, exhibit->head);
        put_around(&line, "text", text, limit, places);
        buf_add(&line, exhibit->erased ? STR(",\"erased\":true}\n") : STR("}\n"));
        if (line.len <= line_limit || limit <= LEAST_KEPT)
            break;
        limit = (limit < text.len ? limit : text.len) * 3 / 4;
    }
    exhibit->trimmed = text.len > limit + LEAST_TRIMMED;
    exhibit->line = arena_copy(arena, buf_str(&line));
    exhibit->head = str_take(exhibit->line, exhibit->head.len);
    arena_free(&scratch);
}

Str exhibit_member(Arena *arena, const Exhibit *exhibit, const char *key)
{
    Json line = {0};
    json_parse(exhibit->line, &line, NULL);
    return json_get_string(arena, line, key);
}

Str exhibit_edited_file(Arena *arena, const Exhibit *exhibit)
{
    Str text = exhibit_member(arena, exhibit, "text");
    for (Str line; str_next(&text, '\n', &line);)
        if (str_starts(line, STR("file_path: ")))
            return line;
    return STR("");
}
