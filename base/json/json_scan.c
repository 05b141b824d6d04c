/* The strict scanner behind json_parse(). It allocates only for an object of very many keys. */
#include <stdlib.h>
#include <string.h>

#include "base/json/json.h"
#include "base/json/json_string.h"

enum { KEYS_ON_STACK = 64, KEYS_COMPARED_IN_PAIRS = 24 };

typedef struct {
    const char *start, *at, *end;
    const char *problem;
    int depth;
    bool check_keys;
    Json *keys; /* of every object that is still open */
    size_t key_count, key_capacity;
    Arena overflow;
} Scanner;

static bool scan_value(Scanner *scanner);

static bool refuse(Scanner *scanner, const char *problem)
{
    scanner->problem = scanner->at < scanner->end ? problem : "the text ends too soon";
    return false;
}

static void skip_space(Scanner *scanner)
{
    while (scanner->at < scanner->end && json_is_space(*scanner->at))
        scanner->at++;
}

static bool accept(Scanner *scanner, char c)
{
    bool found = scanner->at < scanner->end && *scanner->at == c;
    scanner->at += found;
    return found;
}

static bool accept_digits(Scanner *scanner)
{
    const char *first = scanner->at;
    while (scanner->at < scanner->end && is_digit(*scanner->at))
        scanner->at++;
    return scanner->at > first;
}

static bool scan_number(Scanner *scanner)
{
    accept(scanner, '-');
    if (!accept(scanner, '0') && !accept_digits(scanner))
        return refuse(scanner, "expected a value");
    if (accept(scanner, '.') && !accept_digits(scanner))
        return refuse(scanner, "expected a digit");
    if (!accept(scanner, 'e') && !accept(scanner, 'E'))
        return true;
    if (!accept(scanner, '+'))
        accept(scanner, '-');
    return accept_digits(scanner) || refuse(scanner, "expected a digit");
}

static bool scan_word(Scanner *scanner, Str word)
{
    if (!str_starts(str_between(scanner->at, scanner->end), word))
        return refuse(scanner, "expected a value");
    scanner->at += word.len;
    return true;
}

static bool scan_string(Scanner *scanner)
{
    if (!accept(scanner, '"'))
        return refuse(scanner, "expected a quoted key");
    for (;;) {
        scanner->at += json_plain_run(str_between(scanner->at, scanner->end), false);
        if (accept(scanner, '"'))
            return true;
        if (scanner->at == scanner->end || *scanner->at != '\\')
            return refuse(scanner, "a raw control character in a string");
        uint32_t code = 0;
        size_t length = json_read_escape(str_between(scanner->at, scanner->end), &code);
        if (length == 0)
            return refuse(scanner, "a bad escape");
        scanner->at += length;
    }
}

static bool has_nul(Json key)
{
    Str rest = json_raw_string(key);
    if (!str_has_char(rest, '\\'))
        return false;
    while (rest.len)
        if (json_read_character(&rest) == 0)
            return true;
    return false;
}

static bool scan_key(Scanner *scanner)
{
    const char *start = scanner->at;
    if (!scan_string(scanner))
        return false;
    if (!scanner->check_keys)
        return true;
    Json key = {start, (size_t)(scanner->at - start)};
    if (has_nul(key))
        return refuse(scanner, "a NUL in a key");
    if (scanner->key_count == scanner->key_capacity) {
        scanner->key_capacity *= 2;
        Json *more = arena_array(&scanner->overflow, scanner->key_capacity, sizeof key);
        scanner->keys = memcpy(more, scanner->keys, scanner->key_count * sizeof key);
    }
    scanner->keys[scanner->key_count++] = key;
    return true;
}

/* Orders keys by their characters, however those are spelled. */
static int compare_keys(const void *first, const void *second)
{
    Str a = json_raw_string(*(const Json *)first);
    Str b = json_raw_string(*(const Json *)second);
    while (a.len && b.len) {
        uint32_t left = json_read_character(&a);
        uint32_t right = json_read_character(&b);
        if (left != right)
            return left < right ? -1 : 1;
    }
    return (a.len > 0) - (b.len > 0);
}

/* Settles most pairs without decoding them. */
static bool start_differently(Json a, Json b)
{
    return a.ptr[1] != b.ptr[1] && is_letter(a.ptr[1]) && is_letter(b.ptr[1]);
}

static const Json *find_repeat(Json *keys, size_t count)
{
    bool sorted = count > KEYS_COMPARED_IN_PAIRS;
    if (sorted)
        qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 1; i < count; i++)
        for (size_t j = sorted ? i - 1 : 0; j < i; j++)
            if (!start_differently(keys[i], keys[j]) && compare_keys(&keys[i], &keys[j]) == 0)
                return &keys[i];
    return NULL;
}

static bool scan_member(Scanner *scanner)
{
    skip_space(scanner);
    if (!scan_key(scanner))
        return false;
    skip_space(scanner);
    return accept(scanner, ':') ? scan_value(scanner) : refuse(scanner, "expected ':'");
}

static bool scan_items(Scanner *scanner, bool (*scan_item)(Scanner *), char closer)
{
    if (++scanner->depth > JSON_MAX_DEPTH)
        return refuse(scanner, "nested deeper than the limit of 512 levels");
    scanner->at++;
    skip_space(scanner);
    if (!accept(scanner, closer)) {
        do {
            if (!scan_item(scanner))
                return false;
            skip_space(scanner);
        } while (accept(scanner, ','));
        if (!accept(scanner, closer))
            return refuse(scanner, closer == '}' ? "expected ',' or '}'" : "expected ',' or ']'");
    }
    scanner->depth--;
    return true;
}

static bool scan_object(Scanner *scanner)
{
    size_t first_key = scanner->key_count;
    if (!scan_items(scanner, scan_member, '}'))
        return false;
    const Json *repeat = find_repeat(scanner->keys + first_key, scanner->key_count - first_key);
    scanner->key_count = first_key;
    if (repeat)
        scanner->at = repeat->ptr;
    return !repeat || refuse(scanner, "a repeated key");
}

static bool scan_value(Scanner *scanner)
{
    skip_space(scanner);
    switch (scanner->at < scanner->end ? *scanner->at : '\0') {
    case '{': return scan_object(scanner);
    case '[': return scan_items(scanner, scan_value, ']');
    case '"': return scan_string(scanner);
    case 't': return scan_word(scanner, STR("true"));
    case 'f': return scan_word(scanner, STR("false"));
    case 'n': return scan_word(scanner, STR("null"));
    default: return scan_number(scanner);
    }
}

static bool fail_at(Error *error, size_t offset, const char *cause)
{
    if (error) {
        error->offset = offset;
        error->cause = cause;
    }
    return fail(error, "bad JSON at byte %zu: %s", offset + 1, cause);
}

static bool scan(Str *rest, bool check_keys, Json *value, Error *error)
{
    *value = (Json){0};
    if (rest->len == 0)
        return fail(error, "not JSON: the text is empty");
    Json keys[KEYS_ON_STACK];
    Scanner scanner = {.start = rest->ptr,
                       .at = rest->ptr,
                       .end = rest->ptr + rest->len,
                       .check_keys = check_keys,
                       .keys = keys,
                       .key_capacity = KEYS_ON_STACK};
    skip_space(&scanner);
    const char *first = scanner.at;
    bool valid = scan_value(&scanner);
    arena_free(&scanner.overflow);
    if (!valid)
        return fail_at(error, (size_t)(scanner.at - scanner.start), scanner.problem);
    *value = (Json){first, (size_t)(scanner.at - first)};
    skip_space(&scanner);
    *rest = str_between(scanner.at, scanner.end);
    return true;
}

static bool scan_whole(Str text, bool check_keys, Json *value, Error *error)
{
    Str rest = text;
    if (!scan(&rest, check_keys, value, error))
        return false;
    if (rest.len == 0)
        return true;
    *value = (Json){0};
    return fail_at(error, text.len - rest.len, "more text after the value");
}

bool json_parse(Str text, Json *value, Error *error)
{
    return scan_whole(text, false, value, error);
}

bool json_parse_unambiguous(Str text, Json *value, Error *error)
{
    return scan_whole(text, true, value, error);
}

bool json_parse_next(Str *rest, Json *value, Error *error)
{
    return scan(rest, false, value, error);
}
