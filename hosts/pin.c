#include "hosts/pin.h"

#include "base/system/path.h"
#include "hosts/json_edit.h"
#include "hosts/settings.h"

#define CODEX_PIN "\n# Added by hooktally install --managed\n[features]\nhooks = true\n"
#define GEMINI_PIN "{\"enabled\": true}"

/* Whether the text has these tokens in a row. */
static bool has_tokens(Str text, const char *tokens)
{
    Str wanted = str_from(tokens), word;
    for (Str token; wanted.len && settings_next_token(&text, &token);)
        if (!str_next(&wanted, ' ', &word) || !str_eq(token, word))
            wanted = str_from(tokens);
    return !wanted.len;
}

bool pin_belongs_in(Host host, Str path)
{
    return host == HOST_GEMINI || (host == HOST_CODEX && str_is(path_name(path), CODEX_PIN_FILE));
}

Str pin_add(Arena *arena, Host host, Str text)
{
    JsonDocument document;
    if (host == HOST_CODEX && !has_tokens(text, "features"))
        return arena_format(arena, "%.*s" CODEX_PIN, STR_ARG(text));
    if (host != HOST_GEMINI || !json_document_open(arena, text, &document, NULL) ||
        json_exists(json_get(document.root, "hooksConfig")))
        return text;
    json_document_append(&document, document.root, STR("\"hooksConfig\": " GEMINI_PIN));
    return document.text;
}

/* It stays if keys have since been added to its table. */
static Str without_codex_pin(Arena *arena, Str text)
{
    size_t at = str_find(text, STR(CODEX_PIN));
    if (at == STR_NOT_FOUND)
        return text;
    Str before = str_take(text, at), after = str_skip(text, at + STR(CODEX_PIN).len);
    Str rest = after, next;
    if (settings_next_token(&rest, &next) && !str_is(next, "["))
        return text;
    bool joins_lines = before.len && after.len && !str_ends(before, STR("\n"));
    return arena_format(arena, "%.*s%s%.*s", STR_ARG(before), joins_lines ? "\n" : "",
                        STR_ARG(after));
}

Str pin_remove(Arena *arena, Host host, Str text)
{
    JsonDocument document;
    if (host == HOST_CODEX)
        return without_codex_pin(arena, text);
    if (host != HOST_GEMINI || !json_document_open(arena, text, &document, NULL))
        return text;
    Json pin = json_get(document.root, "hooksConfig");
    if (!str_is(json_source(pin), GEMINI_PIN))
        return text;
    json_document_remove(&document, document.root, pin);
    return document.text;
}

bool pin_holds(Arena *arena, Host host, Str text)
{
    JsonDocument document;
    if (host == HOST_CODEX)
        return has_tokens(text, "hooks = true");
    return json_document_open(arena, text, &document, NULL) &&
           json_is_true(json_at(document.root, "hooksConfig.enabled"));
}
