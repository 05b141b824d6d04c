#include "ledger/redact/secrets.h"

#include <string.h>

#include "ledger/redact/redact.h"

enum { SHORTEST_SHAPED = 15 };

void secrets_add(SecretSearch *search, Str secret, const char *kind)
{
    *LIST_PUSH(search->arena, &search->found) = (Secret){secret, kind};
}

bool secrets_cover(const SecretSearch *search, const char *place)
{
    const Secret *last = search->found.count ? &search->found.items[search->found.count - 1] : NULL;
    return last && place >= last->text.ptr && place < last->text.ptr + last->text.len;
}

bool secrets_is_escape(Str text)
{
    return text.len > 1 && text.ptr[0] == '\\' &&
           (text.ptr[1] == 'n' || text.ptr[1] == 'r' || text.ptr[1] == 't');
}

/* U+00C0 to U+07FF: the alphabets, and none of the quotes, dashes or scripts without spaces. */
static bool starts_wide_letter(Str text)
{
    return text.len > 1 && (unsigned char)text.ptr[0] >= 0xC3 &&
           (unsigned char)text.ptr[0] <= 0xDF && (text.ptr[1] & 0xC0) == 0x80;
}

Str secrets_run(Str text, const char *others)
{
    size_t length = 0;
    while (length < text.len) {
        char c = text.ptr[length];
        if (is_alnum(c) || (c && strchr(others, c)))
            length++;
        else if (starts_wide_letter(str_skip(text, length)))
            length += 2;
        else
            break;
    }
    return str_take(text, length);
}

void secrets_add_runs(SecretSearch *search, Str part, size_t shortest, const char *kind)
{
    while (part.len) {
        Str run = secrets_run(part, TOKEN_PUNCTUATION ",");
        if (run.len >= shortest)
            secrets_add(search, run, kind);
        part = str_skip(part, run.len + 1);
    }
}

static bool in_word(char c)
{
    static const uint64_t members[2] = {0x03FF600000000000U, 0x07FFFFFE87FFFFFEU}; /* [-.\w] */
    unsigned char byte = (unsigned char)c;
    return byte < 128 && members[byte >> 6] >> (byte & 63) & 1;
}

/* Returns where the search goes on. */
static size_t look_at_word(SecretSearch *search, size_t start)
{
    Str text = search->text;
    size_t end = start;
    while (end < text.len && in_word(text.ptr[end]))
        end++;
    Str word = {text.ptr + start, end - start};
    char first = word.ptr[0];
    if (word.len >= SHORTEST_SHAPED || (word.len == 4 && is_digit(first)))
        secrets_by_shape(search, word);
    secrets_after_word(search, word);
    if (word.len < 10 || word.ptr[word.len - 1] != 'N' || !str_ends(word, STR("-----BEGIN")))
        return end;
    Str rest = str_skip(text, end);
    secrets_in_private_key(search, &rest);
    return text.len - rest.len;
}

/* How much to pass over at a character that starts no word. An escape's letters, as in \nTOKEN,
 * %20TOKEN or a colour's [32mTOKEN, are no part of the word after it. */
static size_t step_over(Str text)
{
    if (text.ptr[0] == '\\')
        return 1 + secrets_is_escape(text);
    if (text.ptr[0] == '%')
        return text.len > 2 && is_digit(text.ptr[1]) && hex_value(text.ptr[2]) >= 0 ? 3 : 1;
    if (text.ptr[0] != '[')
        return 1;
    size_t end = 1;
    while (end < text.len && (is_digit(text.ptr[end]) || text.ptr[end] == ';'))
        end++;
    if (end < text.len && text.ptr[end] == 'm' && end > 1)
        return end + 1;
    size_t marker = redaction_marker_length(text);
    return marker ? marker : 1;
}

static void find_in_plain_text(SecretSearch *search, Str field)
{
    Str text = search->text;
    if (field.len)
        secrets_in_field(search, field);
    for (size_t at = 0; at < text.len;) {
        char c = text.ptr[at];
        if (in_word(c)) {
            at = look_at_word(search, at);
            continue;
        }
        bool after_quote = c == ',' && at > 0 && str_has_char(STR("'\""), text.ptr[at - 1]);
        if (c == '=' || c == ':' || c == '>' || after_quote)
            secrets_after_separator(search, at);
        else if (c == '(')
            secrets_in_call(search, at);
        else if (c == '<')
            secrets_in_here_string(search, at);
        else if ((c == '|' || c == '?') && at > 0 && text.ptr[at - 1] == c)
            secrets_in_fallback(search, (Str){text.ptr + at - 1, 2});
        at += c == ' ' ? 1 : step_over((Str){text.ptr + at, text.len - at});
    }
}

/* The length of the sequence at `text` that sets a colour or clears the line; 0 if there is none.
 */
static size_t colour_length(Str text)
{
    size_t end = 2;
    if (!str_starts(text, STR("\033[")))
        return 0;
    while (end < text.len && (is_digit(text.ptr[end]) || text.ptr[end] == ';'))
        end++;
    return end < text.len && (text.ptr[end] == 'm' || text.ptr[end] == 'K') ? end + 1 : 0;
}

/* grep colours its match, which may end inside a name or a token. So the text is searched without
 * its colours, and each stretch of a secret between two of them is noted where it came from. */
static void find_through_colours(SecretSearch *search, Str field)
{
    Str text = search->text;
    char *plain = arena_alloc(search->arena, text.len);
    size_t *origin = arena_array(search->arena, text.len, sizeof *origin), length = 0;
    for (size_t at = 0; at < text.len;) {
        size_t colour = colour_length(str_skip(text, at));
        if (!colour) {
            plain[length] = text.ptr[at];
            origin[length++] = at;
        }
        at += colour ? colour : 1;
    }
    SecretSearch inner = {.arena = search->arena, .text = {plain, length}};
    find_in_plain_text(&inner, field);
    for (size_t i = 0; i < inner.found.count; i++) {
        Secret secret = inner.found.items[i];
        size_t start = (size_t)(secret.text.ptr - plain), end = start + secret.text.len;
        for (size_t at = start + 1; at <= end; at++)
            if (at == end || origin[at] != origin[at - 1] + 1) {
                secrets_add(search, (Str){text.ptr + origin[start], at - start}, secret.kind);
                start = at;
            }
    }
}

void secrets_find(SecretSearch *search, Str field)
{
    if (str_has_char(search->text, '\033'))
        find_through_colours(search, field);
    else
        find_in_plain_text(search, field);
}
