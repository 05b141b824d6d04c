/* Reading settings as people write them: JSON with comments, or TOML. */
#include <string.h>

#include "hosts/settings.h"

static size_t comment_length(Str text)
{
    if (str_starts(text, STR("//")) || str_starts(text, STR("#")))
        return str_take(text, str_find_char(text, '\n')).len;
    if (!str_starts(text, STR("/*")))
        return 0;
    size_t end = str_find(str_skip(text, 2), STR("*/"));
    return end == STR_NOT_FOUND ? 0 : end + 4;
}

static bool is_word_character(char c)
{
    return is_alnum(c) || c == '_' || c == '-';
}

/* A string ends with its line at the latest, since a fragment may begin inside one. */
static size_t token_length(Str text)
{
    size_t length = 1;
    char first = text.ptr[0];
    if (first == '"' || first == '\'') {
        while (length < text.len && text.ptr[length] != first && text.ptr[length] != '\n')
            length += first == '"' && text.ptr[length] == '\\' ? 2 : 1;
        return length + 1;
    }
    while (is_word_character(first) && length < text.len && is_word_character(text.ptr[length]))
        length++;
    return length;
}

bool settings_next_token(Str *rest, Str *token)
{
    while (rest->len) {
        size_t skipped = is_space(rest->ptr[0]) ? 1 : comment_length(*rest);
        if (!skipped) {
            *token = str_take(*rest, token_length(*rest));
            *rest = str_skip(*rest, token->len);
            return true;
        }
        *rest = str_skip(*rest, skipped);
    }
    return false;
}

/* The scanner counts bytes, and editors show lines. */
static bool fail_at_line(Str plain, Error *error)
{
    const char *cause = error->cause;
    Str before = str_take(plain, error->offset), at = str_take(str_skip(plain, before.len), 1);
    Str solid = str_trim(before);
    if (str_in(at, "} ]") && str_ends(solid, STR(","))) {
        before = str_between(plain.ptr, solid.ptr + solid.len);
        cause = "a comma follows the last item";
    }
    size_t line = 1;
    for (size_t i = 0; i < before.len; i++)
        line += before.ptr[i] == '\n';
    return fail(error, "line %zu: %s", line, cause);
}

bool settings_parse(Arena *arena, Str text, Str *plain, Json *root, Error *error)
{
    char *copy = arena_alloc(arena, text.len + 1);
    for (size_t i = 0; i < text.len; i++)
        copy[i] = text.ptr[i] == '\n' ? '\n' : ' ';
    Str rest = str_without_bom(text);
    for (size_t length; rest.len; rest = str_skip(rest, length)) {
        length = rest.ptr[0] == '#' ? 0 : comment_length(rest);
        if (!length) {
            length = str_take(rest, token_length(rest)).len;
            memcpy(copy + (rest.ptr - text.ptr), rest.ptr, length);
        }
    }
    *plain = (Str){copy, text.len};
    *root = JSON_LITERAL("{}");
    if (str_starts(text, STR("\xFF\xFE")) || str_starts(text, STR("\xFE\xFF")))
        return fail(error, "it is UTF-16, which no host reads; save it as UTF-8");
    bool is_blank = strspn(copy, " \t\r\n") == text.len;
    if (!is_blank && !json_parse_unambiguous(*plain, root, error))
        return error && fail_at_line(*plain, error);
    return json_kind(*root) == JSON_OBJECT || fail(error, "it holds no JSON object");
}

const char *settings_unreadable(Host host, Str text)
{
    Json root;
    if (host->settings->rejects_bom && str_without_bom(text).len != text.len)
        return "a byte order mark";
    if (host->settings->rejects_comments && !json_parse(str_without_bom(text), &root, NULL))
        return "comments";
    return NULL;
}

Str settings_hook_name(Str command)
{
    const Str prefix = STR("hooktally-");
    for (size_t at; (at = str_find(command, prefix)) != STR_NOT_FOUND;) {
        bool inside_word = at && is_word_character(command.ptr[at - 1]);
        command = str_skip(command, at);
        Str name = str_take(command, token_length(command));
        command = str_skip(command, name.len);
        if (!inside_word && str_in(str_skip(name, prefix.len), "pre post stop subagent session") &&
            !str_starts(command, STR("/")) && !str_starts(command, STR(".")))
            return name;
    }
    return STR("");
}
