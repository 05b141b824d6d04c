/* What a settings file, or a change to one, does to our hooks. */
#include "base/map.h"
#include "base/text/buf.h"
#include "hosts/registration.h"
#include "hosts/settings.h"

/* A token's text, with JSON's escapes undone so that they hide no name. */
static Str token_text(Arena *arena, Str token)
{
    Json string;
    if (json_parse(token, &string, NULL) && json_kind(string) == JSON_STRING)
        return json_string(arena, string);
    return str_starts(token, STR("'")) ? str_take(str_skip(token, 1), token.len - 2) : token;
}

bool settings_is_our_plugin(Str key)
{
    return str_starts(key, STR("hooktally@"));
}

/* Where a walk over the text stands. */
typedef struct {
    Str section; /* the last key that opened an object, or the last TOML table */
    Str key, value;
} Assignment;

static bool is_switch(Str pattern, const Assignment *at)
{
    Str section = {0}, key;
    if (str_has_char(pattern, ':') && str_next(&pattern, ':', &section) &&
        !str_eq(section, at->section))
        return false;
    return str_next(&pattern, '=', &key) && str_eq(key, at->key) &&
           (str_in(pattern, "true false") ? str_eq(at->value, pattern)
                                          : str_contains(at->value, pattern));
}

static bool disables(const Assignment *at)
{
    for (const Host *host = all_hosts; *host; host++) {
        const HostSettings *settings = (*host)->settings;
        for (Str rest = str_from(settings ? settings->off_switches : NULL), pattern;
             str_next(&rest, ' ', &pattern);)
            if (is_switch(pattern, at))
                return true;
        if (words_have((*host)->variables.switches, at->key))
            return !str_is(at->value, "false");
    }
    return str_in(at->key, "HOOKTALLY_HOME HOOKTALLY_POLICY") ||
           (settings_is_our_plugin(at->key) && str_is(at->value, "false"));
}

bool settings_mention_switch(Str text)
{
    for (const Host *host = all_hosts; *host; host++) {
        const HostSettings *settings = (*host)->settings;
        for (Str rest = str_from(settings ? settings->off_switches : NULL), pattern, key;
             str_next(&rest, ' ', &pattern);)
            if (str_next(&pattern, '=', &key) && str_is(pattern, "true") &&
                !words_have(settings->spare_managed, key) && str_contains(text, key))
                return true;
    }
    return false;
}

static bool registers(const Assignment *at)
{
    return (settings_is_our_plugin(at->key) && str_is(at->value, "true")) ||
           (str_in(at->key, "command exec bash") && settings_hook_name(at->value).len);
}

/* The keys of the values, a list's items among them, for which `test` holds. */
static StrList find_keys(Arena *arena, Str text, bool (*test)(const Assignment *))
{
    StrList keys = {0};
    Assignment at = {0};
    Str last = {0}, token;
    for (text = str_without_bom(text); settings_next_token(&text, &token); last = token) {
        if (str_in(token, ": ="))
            at.key = token_text(arena, last);
        else if (str_is(token, "{") && str_in(last, ": ="))
            at.section = at.key;
        else if (str_is(last, "[") && is_letter(token.ptr[0]))
            at.section = token;
        at.value = token_text(arena, token);
        Str ahead = text, next = {0};
        settings_next_token(&ahead, &next);
        if (str_in(last, ": = [ ,") && !str_in(next, ": =") && test(&at))
            str_list_add(arena, &keys, at.key);
    }
    return keys;
}

static size_t count_assignments(Str text, bool (*test)(const Assignment *))
{
    Arena scratch = {0};
    size_t count = find_keys(&scratch, text, test).count;
    arena_free(&scratch);
    return count;
}

StrList settings_off_switches(Arena *arena, Str text)
{
    StrList found = find_keys(arena, text, disables), keys = {0};
    str_list_sort(&found);
    for (size_t i = 0; i < found.count; i++)
        if (!i || !str_eq(found.items[i], found.items[i - 1]))
            str_list_add(arena, &keys, arena_copy(arena, found.items[i]));
    return keys;
}

bool settings_hold_hooks(Str text)
{
    return count_assignments(text, registers) > 0;
}

bool settings_disable_hooks(Str text)
{
    return count_assignments(text, disables) > 0;
}

/* An object's members but `hooks`, in an order and spacing that do not depend on the file's. */
static void add_members(Buf *out, Json object)
{
    StrList members = {0};
    for (JsonCursor at = json_each(object); json_next(&at);) {
        Buf member = buf_new(out->arena);
        buf_add(&member, json_source(at.key));
        Str rest = json_source(at.value);
        for (Json token; !json_is(at.key, "hooks") && json_next_token(&rest, &token);)
            buf_add(&member, token_text(out->arena, json_source(token)));
        str_list_add(out->arena, &members, buf_str(&member));
    }
    str_list_sort(&members);
    for (size_t i = 0; i < members.count; i++)
        buf_add(out, members.items[i]);
}

/* Our entries in a whole file, each with its event and matcher. */
static Map our_entries(Arena *arena, Json root)
{
    Map entries = map_new(arena);
    HookEntries found = registration_find(arena, root);
    for (size_t i = 0; i < found.count; i++) {
        Buf whole = buf_new(arena);
        buf_add(&whole, found.items[i].event);
        add_members(&whole, found.items[i].group);
        add_members(&whole, found.items[i].handler);
        map_put(&entries, buf_str(&whole));
    }
    return entries;
}

static size_t count_mentions(Str text)
{
    size_t count = 0;
    for (Str name; (name = settings_hook_name(text)).len; count++)
        text = str_between(name.ptr + name.len, text.ptr + text.len);
    return count;
}

bool settings_change_weakens(Arena *arena, Str before, Str after)
{
    if (registration_is_plugin(before))
        return !str_eq(before, after);
    if (count_assignments(after, disables) > count_assignments(before, disables) ||
        count_assignments(after, registers) < count_assignments(before, registers))
        return true;
    Str plain;
    Json old_root, new_root;
    if (!settings_parse(arena, before, &plain, &old_root, NULL))
        return count_mentions(after) < count_mentions(before);
    Map old_entries = our_entries(arena, old_root);
    /* One comment is enough to make some hosts ignore the whole file. */
    bool spoiled = json_exists(json_at(old_root, "hooks.PreToolUse")) &&
                   !settings_unreadable(host_neutral(), before) &&
                   settings_unreadable(host_neutral(), after);
    if (spoiled || !settings_parse(arena, after, &plain, &new_root, NULL))
        return old_entries.entries.count > 0;
    Map new_entries = our_entries(arena, new_root);
    for (size_t i = 0; i < old_entries.entries.count; i++)
        if (!map_find(&new_entries, old_entries.entries.items[i].key))
            return true;
    return false;
}
