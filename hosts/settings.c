#include "hosts/settings.h"

#include <string.h>

#include "base/system/path.h"
#include "hosts/registration.h"

/* For each host: the names of its folders, and of the files in them. */
static const struct {
    char folders[32], files[100];
} layouts[] = {
    [HOST_CLAUDE] =
        {".claude claude-code ClaudeCode",
         "settings.json settings.local.json managed-settings.json remote-settings.json"},
    [HOST_CODEX] = {".codex codex", "hooks.json config.toml requirements.toml managed_config.toml"},
    [HOST_GEMINI] = {".gemini gemini-cli GeminiCli", "settings.json system-defaults.json"},
    [HOST_COPILOT] = {".copilot", "config.json settings.json"},
    [HOST_CURSOR] = {".cursor cursor Cursor", "hooks.json"},
};

static bool named(Str path, const char *names)
{
    for (Str rest = str_from(names), word; str_next(&rest, ' ', &word);)
        if (path_eq(path_name(path), word))
            return true;
    return false;
}

static bool is_host_folder(Host host, Str folder)
{
    if (named(folder, layouts[host].folders))
        return str_starts(path_name(folder), STR(".")) ||
               str_in(path_parent(folder), "/etc /private/etc") ||
               str_is(path_parent(folder), "/Library/Application Support");
    Str moved = registration_moved_folder(host);
    if (str_ends(moved, STR("/")))
        moved.len--;
    return moved.len && path_eq(folder, moved);
}

/* The host that reads every JSON file in this folder. */
static Host drop_in_host(Str folder)
{
    Str parent = path_parent(folder);
    if (named(folder, "managed-settings.d") && is_host_folder(HOST_CLAUDE, parent))
        return HOST_CLAUDE;
    if (named(folder, "hooks") &&
        (is_host_folder(HOST_COPILOT, parent) || named(parent, ".github")))
        return HOST_COPILOT;
    return named(folder, "policy.d") && named(parent, "github-copilot") ? HOST_COPILOT
                                                                        : HOST_UNKNOWN;
}

Host settings_host(Str path)
{
    Str folder = path_parent(path), ending = str_skip(path, path.len > 5 ? path.len - 5 : 0);
    if (!path_eq(ending, STR(".json")) && !path_eq(ending, STR(".toml")))
        return HOST_UNKNOWN;
    for (Host host = HOST_CLAUDE; host <= HOST_CURSOR; host++)
        if (named(path, layouts[host].files) && is_host_folder(host, folder))
            return host;
    if (str_contains(path, STR("/.claude/plugins/")) &&
        named(path, "hooks.json installed_plugins.json"))
        return HOST_CLAUDE;
    if (named(path, "settings.json settings.local.json") && named(folder, "copilot") &&
        named(path_parent(folder), ".github"))
        return HOST_COPILOT;
    return drop_in_host(folder);
}

bool settings_folder(Str path)
{
    for (Host host = HOST_CLAUDE; host <= HOST_CURSOR; host++)
        if (is_host_folder(host, path))
            return true;
    return drop_in_host(path) != HOST_UNKNOWN;
}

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
    Error scanned = *error;
    Str cause = str_from(scanned.message), number;
    int64_t byte;
    if (!str_eat(&cause, STR("bad JSON at byte ")) || !str_next(&cause, ':', &number) ||
        !str_to_int(number, &byte))
        return false;
    Str before = str_take(plain, (size_t)byte - 1), at = str_take(str_skip(plain, before.len), 1);
    Str solid = str_trim(before);
    if (str_in(at, "} ]") && str_ends(solid, STR(","))) {
        before = str_between(plain.ptr, solid.ptr + solid.len);
        cause = STR("a comma follows the last item");
    }
    size_t line = 1;
    for (size_t i = 0; i < before.len; i++)
        line += before.ptr[i] == '\n';
    return fail(error, "line %zu: %.*s", line, STR_ARG(str_trim(cause)));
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
    if (host == HOST_CODEX && str_without_bom(text).len != text.len)
        return "a byte order mark";
    if ((host == HOST_CLAUDE || host == HOST_CODEX) &&
        !json_parse(str_without_bom(text), &root, NULL))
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
