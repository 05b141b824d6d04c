/* Gemini's settings. */
#include "hosts/examination.h"
#include "hosts/json_edit.h"

#define PIN "{\"enabled\": true}"

static Str entry(Arena *arena, const EntryRequest *request)
{
    return arena_format(arena,
                        "{\"hooks\": [{\"type\": \"command\", \"command\": %s, \"timeout\": %d}]}",
                        request->command, request->seconds * 1000);
}

static Str add_pin(Arena *arena, Str text)
{
    JsonDocument document;
    if (!json_document_open(arena, text, &document, NULL) ||
        json_exists(json_get(document.root, "hooksConfig")))
        return text;
    json_document_append(&document, document.root, STR("\"hooksConfig\": " PIN));
    return document.text;
}

static Str remove_pin(Arena *arena, Str text)
{
    JsonDocument document;
    if (!json_document_open(arena, text, &document, NULL))
        return text;
    Json pin = json_get(document.root, "hooksConfig");
    if (!str_is(json_source(pin), PIN))
        return text;
    json_document_remove(&document, document.root, pin);
    return document.text;
}

static bool is_pinned(Arena *arena, Str text)
{
    JsonDocument document;
    return json_document_open(arena, text, &document, NULL) &&
           json_is_true(json_at(document.root, "hooksConfig.enabled"));
}

static const HostPin pin = {.advice = "hooksConfig.enabled to true",
                            .misses = "disabled",
                            .add = add_pin,
                            .remove = remove_pin,
                            .holds = is_pinned};

const HostSettings gemini_settings = {
    .folder = ".gemini",
    .parent_variable = "GEMINI_CLI_HOME",
    .system_folder = "gemini-cli",
    .apple_folder = "GeminiCli",
    .files = {"settings.json", ".gemini/settings.json", NULL, "settings.json"},
    .guarded = "settings.json system-defaults.json",
    .off_switches = "enableHooks=false hooksConfig:enabled=false disabled=hooktally",
    .off_arguments = "^\\S+\\shooks\\sdisable",
    .entry = entry,
    .pin = &pin,
    .canary = "\"session_id\":\"doctor\",\"hook_event_name\":\"BeforeTool\","
              "\"tool_name\":\"run_shell_command\"",
};
