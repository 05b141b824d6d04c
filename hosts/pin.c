#include "hosts/pin.h"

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

Str pin_remove(Arena *arena, Host host, Str text)
{
    JsonDocument document;
    if (host == HOST_CODEX && str_ends(text, STR(CODEX_PIN)))
        return str_take(text, text.len - STR(CODEX_PIN).len);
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
