#include "observer/provenance/forms.h"

#include <string.h>

#include "base/system/path.h"
#include "base/text/buf.h"

enum {
    HAS_LETTER = 1, /* one that is no hex digit */
    HAS_HEX_LETTER = 2,
    HAS_DIGIT = 4,
    HAS_DOT = 8,
    HAS_SLASH = 16,
    HAS_AT = 32,
    HAS_JOINER = 64,
    IN_TOKEN = 127,
    HAS_SPACE = 128,
    HAS_OTHER = 256
};

static const char extensions[] =
    "c h cc cpp hpp cs go rs py pyi ipynb rb js jsx mjs cjs ts tsx vue svelte java kt kts scala "
    "swift php pl lua ex exs heex erl hs ml zig dart sh bash zsh bats ps1 sql proto graphql tf "
    "html htm css scss md mdx rst txt tex json jsonl yaml yml toml ini cfg conf env xml csv tsv "
    "lock mod sum mk cmake gradle properties plist log pem crt db sqlite pdf docx xlsx pptx png "
    "jpg jpeg gif svg ico zip gz tgz tar jar wasm patch diff tmpl snap bak";
static const char domains[] = "com org net edu gov io dev ai co me uk de fr nl ch eu us ca au jp "
                              "ru cn xyz biz site online cloud tech top example invalid onion";

static unsigned class_of(char c)
{
    static const unsigned char marks[128] = {
        ['.'] = HAS_DOT,    ['/'] = HAS_SLASH,  ['@'] = HAS_AT,     ['-'] = HAS_JOINER,
        ['_'] = HAS_JOINER, ['+'] = HAS_JOINER, ['~'] = HAS_JOINER, ['%'] = HAS_JOINER,
        [' '] = HAS_SPACE,  ['\n'] = HAS_SPACE, ['\t'] = HAS_SPACE, ['\r'] = HAS_SPACE};
    unsigned byte = (unsigned char)c, letter = (byte | 32) - 'a';
    if (letter < 26)
        return letter < 6 ? HAS_HEX_LETTER : HAS_LETTER;
    if (byte >= 128)
        return HAS_LETTER;
    if (is_digit(c))
        return HAS_DIGIT;
    return marks[byte] ? marks[byte] : HAS_OTHER;
}

static unsigned classes_of(Str text)
{
    unsigned classes = 0;
    for (size_t i = 0; i < text.len; i++)
        classes |= class_of(text.ptr[i]);
    return classes;
}

static Str after_last_dot(Str name)
{
    size_t dot = str_find_last_char(name, '.');
    return dot == STR_NOT_FOUND ? STR("") : str_skip(name, dot + 1);
}

bool has_file_extension(Str name)
{
    Str extension = after_last_dot(name);
    if (name.len > 3 && name.ptr[0] == '.' && is_lower(name.ptr[1]))
        return true;
    return extension.len && is_lower(extension.ptr[0]) && str_in_nocase(extension, extensions);
}

static size_t span_until(Str text, const char *stops)
{
    size_t length = 0;
    while (length < text.len && !(text.ptr[length] && strchr(stops, text.ptr[length])))
        length++;
    return length;
}

static bool is_ip_address(Str host)
{
    size_t dots = 0;
    for (size_t i = 0; i < host.len; i++)
        dots += host.ptr[i] == '.';
    return dots == 3 && classes_of(host) == (HAS_DIGIT | HAS_DOT);
}

static bool starts_with_host(Str value)
{
    if (!is_alnum(value.ptr[0]))
        return false;
    size_t length = 0;
    while (length < value.len && (class_of(value.ptr[length]) & IN_TOKEN & ~(HAS_SLASH | HAS_AT)))
        length++;
    if (length < value.len && !strchr("/:?#", value.ptr[length]))
        return false;
    Str host = str_take(value, length), last = after_last_dot(host);
    if (last.len && is_digit(last.ptr[0]))
        return is_ip_address(host);
    return last.len && (str_starts(host, STR("www.")) || str_in_nocase(last, domains));
}

static bool has_scheme(Str value)
{
    size_t colon = str_find_char(str_take(value, 16), ':');
    return colon != STR_NOT_FOUND && colon > 1 && str_starts(str_skip(value, colon), STR("://"));
}

/* Two letters of a country, two check digits, then the account. */
static bool is_bank_account(Str value, unsigned classes)
{
    return value.len >= 15 && value.len <= 34 && is_upper(value.ptr[0]) && is_upper(value.ptr[1]) &&
           is_digit(value.ptr[2]) && is_digit(value.ptr[3]) && is_digit(value.ptr[value.len - 4]) &&
           !(classes & ~(HAS_LETTER | HAS_HEX_LETTER | HAS_DIGIT));
}

static Form form_with_dot(Str value, unsigned classes)
{
    if ((classes & HAS_AT) && value.ptr[0] != '@') {
        if (str_starts(value, STR("git@")))
            return FORM_URL;
        Str domain = after_last_dot(value);
        if (!(classes & HAS_SLASH) && domain.len > 1 && is_letter(domain.ptr[0]))
            return FORM_ADDRESS;
    }
    if (starts_with_host(value))
        return FORM_URL;
    Str extension = after_last_dot(value);
    bool named = extension.len && extension.len <= 12 && is_letter(extension.ptr[0]);
    return named || (classes & HAS_SLASH) ? FORM_PATH : FORM_WORD;
}

Form form_of(Str value)
{
    unsigned classes = classes_of(value);
    if (classes & HAS_SPACE)
        return FORM_PROSE;
    if ((classes & HAS_OTHER) && has_scheme(value))
        return str_starts(value, STR("file:")) ? FORM_PATH : FORM_URL;
    if (classes == HAS_DIGIT)
        return value.len >= COMMIT_PREFIX ? FORM_ID : FORM_NUMBER;
    if (classes == (HAS_DIGIT | HAS_DOT) && !is_ip_address(value))
        return FORM_NUMBER;
    if (classes & HAS_DOT)
        return form_with_dot(value, classes);
    if (classes & HAS_SLASH)
        return FORM_PATH;
    if (!(classes & HAS_DIGIT))
        return FORM_WORD;
    if (classes == (HAS_DIGIT | HAS_HEX_LETTER) && value.len >= COMMIT_PREFIX)
        return FORM_HEX;
    if (is_bank_account(value, classes) ||
        (value.ptr[0] == '+' && value.len > 8 && classes == (HAS_DIGIT | HAS_JOINER)))
        return FORM_ADDRESS;
    bool lettered = classes & (HAS_LETTER | HAS_HEX_LETTER);
    return lettered && (value.len >= 12 || (value.len > 4 && str_has_char(value, '-'))) ? FORM_ID
                                                                                        : FORM_WORD;
}

static void add_lowercase(Buf *out, Str text)
{
    char *to = buf_reserve(out, text.len);
    for (size_t i = 0; i < text.len; i++)
        to[i] = to_lower(text.ptr[i]);
    out->len += text.len;
}

static Str without_suffix(Str text, Str suffix)
{
    return str_ends(text, suffix) ? str_take(text, text.len - suffix.len) : text;
}

/* "//host/page?query": scheme, account, "www.", usual port and fragment make no other place. */
static Str url_key(Arena *arena, Str url)
{
    bool scheme = has_scheme(url), like_scp = !scheme && str_starts(url, STR("git@"));
    if (scheme)
        url = str_skip(url, str_find_char(url, ':') + 3);
    url = str_take(url, str_find_char(url, '#'));
    size_t host_end = span_until(url, like_scp ? ":" : "/?\\");
    Str host = str_take(url, host_end), rest = str_skip(url, host_end + like_scp);
    host = str_skip(host, str_find_last_char(host, '@') + 1);
    host = without_suffix(without_suffix(host, STR(":443")), STR(":80"));
    str_eat_nocase(&host, STR("www."));
    Buf key = buf_new(arena);
    buf_add(&key, STR("//"));
    add_lowercase(&key, without_suffix(host, STR(".")));
    if (like_scp && rest.len)
        buf_add_char(&key, '/');
    buf_add(&key, without_suffix(without_suffix(rest, STR("/")), STR(".git")));
    return buf_str(&key);
}

Str url_key_page(Str key)
{
    return without_suffix(str_take(key, str_find_char(key, '?')), STR("/"));
}

Str url_key_host(Str key)
{
    return str_take(key, 2 + span_until(str_skip(key, 2), "/?:\\"));
}

static Str relative_path_key(Arena *arena, Str path)
{
    str_eat(&path, STR("file://"));
    if (path_is_absolute(path))
        return path_resolve(arena, STR("/"), path);
    if (!str_has_char(path, '/') || str_contains(path, STR("..")))
        return path;
    return str_skip(path_resolve(arena, STR("/"), path), 1);
}

static bool is_uuid(Str value)
{
    return value.len == 36 && value.ptr[8] == '-' && !(classes_of(value) & HAS_LETTER);
}

/* 50.0 is 50. */
static Str number_key(Str number)
{
    size_t dot = str_find_char(number, '.');
    Str fraction = dot == STR_NOT_FOUND ? STR("") : str_skip(number, dot);
    return str_in(fraction, ".0 .00") ? str_take(number, dot) : number;
}

Str form_key(Arena *arena, Str value, Form form)
{
    switch (form) {
    case FORM_URL: return url_key(arena, value);
    case FORM_PATH: return relative_path_key(arena, value);
    case FORM_NUMBER: return number_key(value);
    case FORM_ADDRESS: str_eat(&value, STR("mailto:")); return arena_lowercase(arena, value);
    case FORM_HEX: return arena_lowercase(arena, value);
    default: return is_uuid(value) ? arena_lowercase(arena, value) : value;
    }
}

Str form_path_key(Arena *arena, Str folder, Str home, Str path)
{
    str_eat(&path, STR("file://"));
    if (home.len && str_eat(&path, STR("~/")))
        folder = home;
    return path_resolve(arena, folder, path);
}

/* Typographic quotes, dashes, arrows and box drawing all start with this byte. */
static bool in_token(char c)
{
    return (class_of(c) & IN_TOKEN) && c != '\xE2';
}

/* The length of the "[id]" or "(group)" that starts `text`, as web frameworks name folders. */
static size_t bracketed_name(Str text)
{
    char closer = text.ptr[0] == '[' ? ']' : ')';
    for (size_t i = 1; i < text.len && i < 40; i++)
        if (!in_token(text.ptr[i]))
            return text.ptr[i] == closer ? i + 1 : 0;
    return 0;
}

/* Two dots part the ends of a range, unless they are a path's. */
static bool is_range_at(Str text, size_t at)
{
    return at > 0 && at + 1 < text.len && text.ptr[at + 1] == '.' && is_alnum(text.ptr[at - 1]);
}

static size_t token_length(Str text, unsigned *classes)
{
    size_t length = 0;
    *classes = 0;
    while (length < text.len) {
        char c = text.ptr[length];
        unsigned class = class_of(c);
        size_t step = (class & IN_TOKEN) && c != '\xE2';
        if (class == HAS_DOT && is_range_at(text, length))
            break;
        if (!step && (c == '[' || c == '(') && length && text.ptr[length - 1] == '/')
            step = bracketed_name(str_skip(text, length));
        if (!step)
            break;
        *classes |= class;
        length += step;
    }
    return length;
}

static size_t url_length(Str text)
{
    size_t length = 0;
    for (int open = 0; length < text.len; length++) {
        char c = text.ptr[length];
        open += (c == '(') - (c == ')');
        if ((unsigned char)c <= ' ' || open < 0 || strchr("\"'`<>[]{}|\\\xE2", c))
            break;
    }
    return length;
}

static bool continues_as_url(Str token, Str after, unsigned classes)
{
    if (after.len < 2 || (after.ptr[0] != ':' && after.ptr[0] != '?'))
        return false;
    if (str_starts(after, STR("://")))
        return true;
    return (classes & HAS_DOT) && is_alnum(after.ptr[1]) && form_of(token) == FORM_URL;
}

static void skip_separators(Str *rest)
{
    size_t at = 0;
    while (at < rest->len && !in_token(rest->ptr[at]))
        at += rest->ptr[at] == '\xE2' ? 3 : 1;
    *rest = str_skip(*rest, at);
}

/* Drops the punctuation of the sentence around a token. */
static Str trimmed_token(Str token)
{
    while (token.len && strchr(".,;:!?*-", token.ptr[token.len - 1]))
        token.len--;
    while (token.len > 2 && token.ptr[0] == '.' && token.ptr[1] == '.' && token.ptr[2] != '/')
        token = str_skip(token, token.ptr[2] == '.' ? 1 : 2);
    return token;
}

bool token_next(Str *rest, bool words, Str *token)
{
    for (skip_separators(rest); rest->len; skip_separators(rest)) {
        unsigned classes;
        size_t length = token_length(*rest, &classes);
        Str after = {rest->ptr + length, rest->len - length};
        if (continues_as_url((Str){rest->ptr, length}, after, classes)) {
            length += url_length(after);
            classes |= HAS_SLASH;
        }
        Str found = {rest->ptr, length};
        *rest = (Str){rest->ptr + length, rest->len - length};
        bool is_call = after.len && after.ptr[0] == '(' && !(classes & HAS_SLASH);
        if (!words && (is_call || !(classes & (HAS_DIGIT | HAS_DOT | HAS_SLASH))))
            continue;
        *token = trimmed_token(found);
        if (token->len && (classes & (HAS_LETTER | HAS_HEX_LETTER | HAS_DIGIT)))
            return true;
    }
    return false;
}

/* Whether `next`, with `beyond` past it, carries on a name whose edge is `edge`. */
static bool carries_on(char edge, char next, char beyond)
{
    if (is_alnum(next) || next == '_')
        return true;
    if (next == ':' || next == ',')
        return is_digit(edge) && is_digit(beyond);
    return (next == '.' || next == '-') && is_alnum(beyond);
}

static char char_at(Str text, size_t at)
{
    return at < text.len ? text.ptr[at] : ' ';
}

static size_t find_any_case(Str text, Str value)
{
    for (size_t at = 0; at + value.len <= text.len; at++)
        if (to_lower(text.ptr[at]) == to_lower(value.ptr[0]) &&
            (at == 0 || !is_alnum(text.ptr[at - 1]) || !is_alnum(text.ptr[at])) &&
            str_eq_nocase((Str){text.ptr + at, value.len}, value))
            return at;
    return STR_NOT_FOUND;
}

bool text_mentions(Str text, Str value, bool any_case)
{
    for (size_t from = 0; value.len; from++) {
        Str rest = str_skip(text, from);
        size_t found = any_case ? find_any_case(rest, value) : str_find(rest, value);
        if (found == STR_NOT_FOUND)
            break;
        from += found;
        size_t end = from + value.len;
        bool joins_earlier =
            is_alnum(value.ptr[0]) &&
            carries_on(value.ptr[0], char_at(text, from - 1), char_at(text, from - 2));
        if (!joins_earlier &&
            !carries_on(value.ptr[value.len - 1], char_at(text, end), char_at(text, end + 1)))
            return true;
        while (is_alnum(char_at(text, from)) && is_alnum(char_at(text, from + 1)))
            from++;
    }
    return false;
}
