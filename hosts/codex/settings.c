/* Codex's settings. */
#include "hosts/codex/trust.h"

#define PIN "\n# Added by hooktally install --managed\n[features]\nhooks = true\n"

/* Codex allows no more at the end of a turn or run. */
enum { EXIT_TIMEOUT_S = 3 };

static Str entry(Arena *arena, const EntryRequest *request)
{
    bool exits = request->kind == EVENT_SESSION_END || request->kind == EVENT_INTERRUPT;
    return arena_format(
        arena, "{\"hooks\": [{\"type\": \"command\", \"command\": %s, \"timeout\": %d%s}]}",
        request->command, exits ? EXIT_TIMEOUT_S : request->seconds,
        request->asks_to_close ? ", \"onFailure\": \"block\"" : "");
}

/* Whether the text has these tokens in a row. */
static bool has_tokens(Str text, const char *tokens)
{
    Str wanted = str_from(tokens), word;
    for (Str token; wanted.len && settings_next_token(&text, &token);)
        if (!str_next(&wanted, ' ', &word) || !str_eq(token, word))
            wanted = str_from(tokens);
    return !wanted.len;
}

static Str add_pin(Arena *arena, Str text)
{
    return has_tokens(text, "features") ? text : arena_format(arena, "%.*s" PIN, STR_ARG(text));
}

/* It stays if keys have since been added to its table. */
static Str remove_pin(Arena *arena, Str text)
{
    size_t at = str_find(text, STR(PIN));
    if (at == STR_NOT_FOUND)
        return text;
    Str before = str_take(text, at), after = str_skip(text, at + STR(PIN).len);
    Str rest = after, next;
    if (settings_next_token(&rest, &next) && !str_is(next, "["))
        return text;
    bool joins_lines = before.len && after.len && !str_ends(before, STR("\n"));
    return arena_format(arena, "%.*s%s%.*s", STR_ARG(before), joins_lines ? "\n" : "",
                        STR_ARG(after));
}

static bool is_pinned(Arena *arena, Str text)
{
    (void)arena;
    return has_tokens(text, "hooks = true");
}

static const HostPin pin = {.file = "requirements.toml",
                            .advice = "hooks = true under [features]",
                            .add = add_pin,
                            .remove = remove_pin,
                            .holds = is_pinned};

const HostSettings codex_settings = {
    .folder = ".codex",
    .folder_variable = "CODEX_HOME",
    .system_folder = "codex",
    .files = {"hooks.json config.toml", ".codex/hooks.json .codex/config.toml", NULL,
              "hooks.json config.toml requirements.toml"},
    .guarded = "hooks.json config.toml requirements.toml managed_config.toml",
    .off_switches =
        "hooks=false codex_hooks=false hooks:enabled=false allow_managed_hooks_only=true",
    .spare_managed = "allow_managed_hooks_only",
    .judged_apart = "enabled",
    .off_arguments =
        "\\s(?:(?:--disable|features\\sdisable)[=\\s]|(?:-c|--config)[=\\s]?\\s?(?:features\\.)?)"
        "(?:codex_)?hooks\\b|\\s--ignore-user-config\\b",
    .rejects_comments = true,
    .rejects_bom = true,
    .oldest = "0.144.1",
    .closed_since = "0.177.3",
    .closed_by = "onFailure",
    .caution = "Codex skips new hooks until you trust them: start it and run /hooks.",
    .entry = entry,
    .pin = &pin,
    .examine = codex_examine_trust,
};
