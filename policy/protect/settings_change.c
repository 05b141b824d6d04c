#include "policy/protect/settings_change.h"

#include "base/text/buf.h"
#include "hosts/settings.h"
#include "hosts/tool_verbs.h"

/* A key with one of these words is guarded, with all that it holds. */
#define GUARDED_WORDS                                                                              \
    "hook hooks hooktally permission permissions allow allowed deny denied ask approval sandbox "  \
    "trust trusted policy policies security tools features profile profiles directories plugin "   \
    "plugins marketplaces extensions mcp mcpjson command helper notify shell auth credential "     \
    "provider providers url proxy path home dir preload options"
/* The members of those, for an edit that does not show what they belong to. */
#define GUARDED_KEYS                                                                               \
    "args async bash defaultmode enabled if matcher powershell timeout type version"

typedef struct {
    Str rest;
    Buf guarded;
    int depth;
    int guarded_depth; /* that of the outermost guarded key that is still open; -1 if none is */
    int keyed_depth;   /* the same for any key */
    bool in_guarded_table;
} Scan;

/* An escape could spell any word, a plugin is named name@marketplace, and trust goes by path. */
static bool is_guarded(Str key)
{
    if (str_has_char(key, '\\') || str_has_char(key, '@') || str_has_char(key, '/'))
        return true;
    if (key.len > 1 && !is_alnum(key.ptr[0]))
        key = str_take(str_skip(key, 1), key.len - 2);
    if (str_in_nocase(key, GUARDED_KEYS))
        return true;
    for (Str word; name_next_word(&key, &word);)
        if (str_in_nocase(word, GUARDED_WORDS))
            return true;
    return false;
}

/* A TOML key may have dots. Returns all of it if `token` starts a key, and else nothing. */
static Str take_key(Scan *scan, Str token)
{
    Str rest = scan->rest, last = token, mark = STR("");
    if (token.len == 1 && !is_alnum(token.ptr[0]))
        return STR("");
    for (int dots = 0; dots < 16 && settings_next_token(&rest, &mark) && str_is(mark, "."); dots++)
        settings_next_token(&rest, &last);
    if (!str_in(mark, ": ="))
        return STR("");
    scan->rest = rest;
    return str_between(token.ptr, last.ptr + last.len);
}

static void close_keys(Scan *scan)
{
    if (scan->depth <= scan->guarded_depth)
        scan->guarded_depth = -1;
    if (scan->depth <= scan->keyed_depth)
        scan->keyed_depth = -1;
}

static void keep_token(Scan *scan, Str token)
{
    if (scan->in_guarded_table || scan->guarded_depth >= 0 || scan->keyed_depth < 0) {
        buf_add(&scan->guarded, token);
        buf_add_char(&scan->guarded, '\n');
    }
}

static void read_key(Scan *scan, Str key)
{
    close_keys(scan);
    if (scan->keyed_depth < 0)
        scan->keyed_depth = scan->depth;
    if (scan->guarded_depth < 0 && is_guarded(key))
        scan->guarded_depth = scan->depth;
    keep_token(scan, key);
}

static void read_table(Scan *scan, Str bracket)
{
    Str line = str_take(scan->rest, str_find_char(scan->rest, '\n'));
    scan->rest = str_skip(scan->rest, line.len);
    scan->in_guarded_table = is_guarded(str_between(bracket.ptr, line.ptr + line.len));
    scan->guarded_depth = -1;
    scan->keyed_depth = 0;
    keep_token(scan, str_trim(line));
}

static Str guarded_part(Arena *arena, Str text)
{
    Scan scan = {str_without_bom(text), buf_new(arena), 0, -1, -1, false};
    bool after_key = false;
    for (Str token; settings_next_token(&scan.rest, &token);) {
        Str key = after_key ? STR("") : take_key(&scan, token);
        if (key.len) {
            read_key(&scan, key);
        } else if (str_is(token, "[") && scan.depth == 0 && !after_key) {
            read_table(&scan, token);
        } else if (str_in(token, "{ [")) {
            scan.depth++;
        } else if (str_in(token, "} ]")) {
            scan.depth -= scan.depth > 0;
        } else if (str_is(token, ",")) {
            close_keys(&scan);
        } else {
            keep_token(&scan, token);
        }
        after_key = key.len > 0;
    }
    return buf_str(&scan.guarded);
}

static bool is_json(Str text)
{
    Json root;
    return json_parse_unambiguous(text, &root, NULL);
}

bool settings_change_matters(Arena *arena, Str before, Str after)
{
    /* A host ignores a file that it cannot read, and a string of many lines can hide a key. */
    if ((is_json(before) && !is_json(after)) || str_contains(after, STR("\"\"\"")) ||
        str_contains(after, STR("'''")))
        return !str_eq(before, after);
    return !str_eq(guarded_part(arena, before), guarded_part(arena, after));
}
