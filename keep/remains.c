#include "keep/remains.h"

#include "base/text/diff.h"

/* Binary content has no words, and is cut at line feeds and NULs instead. */
static bool next_word(Str *rest, bool binary, Str *word)
{
    size_t start = 0, end = 0;
    for (; end < rest->len; end++) {
        char c = rest->ptr[end];
        if (binary ? c != '\n' && c != '\0' : is_alnum(c) || c == '_' || (unsigned char)c > 127)
            continue;
        if (end > start)
            break;
        start = end + 1;
    }
    *word = str_skip(str_take(*rest, end), start);
    *rest = str_skip(*rest, end);
    return word->len > 0;
}

static void count_words(Map *words, Str text, bool binary)
{
    for (Str word; next_word(&text, binary, &word);)
        map_put(words, word)->number++;
}

static bool take_word(const Map *words, Str word)
{
    MapEntry *entry = map_find(words, word);
    return entry && entry->number-- > 0;
}

void remains_add_lines(Map *lines, Str text, const Str *path)
{
    for (Str line; str_next(&text, '\n', &line);)
        map_put(lines, str_trim(line))->value = (void *)path;
}

Remains remains_measure(Arena *arena, Str committed, Str before, Str after, const Map *elsewhere)
{
    bool binary = diff_is_binary(before);
    Map old = map_new(arena), new = map_new(arena);
    count_words(&old, committed, binary);
    count_words(&new, after, binary);
    Remains remains = {0};
    for (Str line, word; str_next(&before, '\n', &line);) {
        bool has_moved = map_find(elsewhere, str_trim(line));
        while (next_word(&line, binary, &word)) {
            bool is_work = !take_word(&old, word), lives_on = take_word(&new, word) || has_moved;
            remains.work += is_work ? (int64_t)word.len : 0;
            remains.lost += is_work && !lives_on ? (int64_t)word.len : 0;
        }
    }
    return remains;
}
