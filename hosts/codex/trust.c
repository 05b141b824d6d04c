#include "hosts/codex/trust.h"

#include "base/hash.h"
#include "base/system/path.h"

enum { DEFAULT_TIMEOUT_S = 600 };

static Str snake_case(Arena *arena, Str name)
{
    Buf out = buf_new(arena);
    for (size_t i = 0; i < name.len; i++) {
        if (i && is_upper(name.ptr[i]))
            buf_add_char(&out, '_');
        buf_add_char(&out, to_lower(name.ptr[i]));
    }
    return buf_str(&out);
}

/* Codex hashes compact JSON with sorted keys and its defaults filled in. */
static DigestHex definition_digest(Arena *arena, const HookEntry *entry)
{
    Buf out = buf_new(arena);
    json_open_object(&out, NULL);
    json_put_str(&out, "event_name", snake_case(arena, entry->event));
    json_open_array(&out, "hooks");
    json_open_object(&out, NULL);
    json_put_bool(&out, "async", json_is_true(json_get(entry->handler, "async")));
    json_put_str(&out, "command", json_get_string(arena, entry->handler, "command"));
    json_put_value(&out, "onFailure", json_get(entry->handler, "onFailure"));
    json_put_value(&out, "statusMessage", json_get(entry->handler, "statusMessage"));
    json_put_int(&out, "timeout", json_int(json_get(entry->handler, "timeout"), DEFAULT_TIMEOUT_S));
    json_put_text(&out, "type", "command");
    json_close_object(&out);
    json_close_array(&out);
    json_put_value(&out, "matcher", json_get(entry->group, "matcher"));
    json_close_object(&out);
    return sha256_hex(buf_str(&out));
}

/* Whether `config`, the text of the user's config.toml, trusts this entry of the hooks file at
 * `path` as it now stands, and leaves it enabled. */
static bool trusts(Arena *arena, Str config, Str path, const HookEntry *entry)
{
    Str key =
        arena_format(arena, "%.*s:%s:%zu:%zu", STR_ARG(path), snake_case(arena, entry->event).ptr,
                     entry->group_index, entry->handler_index);
    Str digest = arena_format(arena, "sha256:%s", definition_digest(arena, entry).text), token;
    while (settings_next_token(&config, &token) && !str_contains(token, key))
        continue;
    bool trusted = false;
    while (settings_next_token(&config, &token) && !str_in(token, "[ }")) {
        if (str_is(token, "false"))
            return false;
        trusted |= str_contains(token, digest);
    }
    return trusted;
}

void codex_examine_trust(Examination *examination)
{
    Arena *arena = examination->arena;
    const SettingsFile *file = examination->chief;
    if (file->scope == SCOPE_MANAGED)
        return;
    Str path = path_join(arena, settings_home(arena, examination->host), STR("config.toml"));
    Str config = examination_read(examination, path).text;
    size_t untrusted = 0;
    for (size_t i = 0; i < file->entries.count; i++)
        untrusted += !trusts(arena, config, file->path, &file->entries.items[i]);
    Symptom symptom = {"trusted", HEALTH_OK, NULL, STR("every hook, as it is now written")};
    if (untrusted)
        symptom = (Symptom){
            "trusted", HEALTH_FAIL, "start codex, run /hooks and trust them",
            arena_format(arena,
                         "%zu of %zu hooks are not trusted, and Codex skips those without a word",
                         untrusted, file->entries.count)};
    examination_note(examination, symptom);
}
