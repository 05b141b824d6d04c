/* Gemini's settings. */
#include "base/system/path.h"
#include "base/system/places.h"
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

/* The files are in the order in which they override each other. */
static Json setting(const Examination *examination, const char *path, bool from_project)
{
    Json value = {0};
    for (size_t i = 0; i < examination->files.count; i++) {
        const SettingsFile *file = &examination->files.items[i];
        if (json_exists(json_at(file->root, path)) &&
            (from_project || file->scope != SCOPE_PROJECT))
            value = json_at(file->root, path);
    }
    return value;
}

/* What the longest rule over the working directory says; missing if there is none. */
static Json trust_rule(const Examination *examination)
{
    Arena *arena = examination->arena;
    Str file = environment("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), here = path_current(arena);
    if (!file.len)
        file =
            path_join(arena, settings_home(arena, examination->host), STR("trustedFolders.json"));
    JsonCursor longest = {0};
    for (JsonCursor at = json_each(examination_read(examination, file).root); json_next(&at);) {
        Str folder = path_resolve(arena, here, json_string(arena, at.key));
        folder = json_is(at.value, "TRUST_PARENT") ? path_parent(folder) : folder;
        if (at.key.len > longest.key.len && path_within(here, path_real(arena, folder)))
            longest = at;
    }
    return longest.value;
}

static Symptom trust(const Examination *examination)
{
    Str forced = environment("GEMINI_CLI_TRUST_WORKSPACE");
    Json rule = trust_rule(examination);
    bool restricted =
        str_is(forced, "false") || str_is(environment("GEMINI_RESTRICTED_MODE"), "true");
    bool unchecked =
        str_is(json_source(setting(examination, "security.folderTrust.enabled", false)), "false");
    if (!restricted && (unchecked || str_is(forced, "true") ||
                        str_in(json_raw_string(rule), "TRUST_FOLDER TRUST_PARENT")))
        return (Symptom){"trusted", HEALTH_OK, NULL, STR("Gemini trusts this folder")};
    return (Symptom){
        "trusted", restricted || json_exists(rule) ? HEALTH_FAIL : HEALTH_WARN,
        "start gemini here and trust the folder",
        STR("Gemini does not trust this folder, and runs no hooks in it until it does")};
}

static void examine(Examination *examination)
{
    examination_note(examination, trust(examination));
    Str sandbox = environment("GEMINI_SANDBOX");
    Json chosen = setting(examination, "tools.sandbox", true),
         enabled = json_get(chosen, "enabled");
    if (!sandbox.len)
        sandbox = json_source(json_exists(enabled) ? enabled : chosen);
    if (sandbox.len && !str_in(sandbox, "0 false null \"\" \"false\""))
        examination_note(examination,
                         (Symptom){"enabled", HEALTH_FAIL,
                                   "unset GEMINI_SANDBOX and tools.sandbox, or install hooktally "
                                   "in the sandbox's image",
                                   STR("Gemini runs in its sandbox: the hooks are not in a "
                                       "container, and cannot record from the macOS one")});
}

const HostSettings gemini_settings = {
    .folder = ".gemini",
    .parent_variable = "GEMINI_CLI_HOME",
    .system_folder = "gemini-cli",
    .apple_folder = "GeminiCli",
    .files = {"settings.json", ".gemini/settings.json", NULL, "settings.json"},
    .guarded = "settings.json system-defaults.json trustedFolders.json",
    .off_switches = "enableHooks=false hooksConfig:enabled=false disabled=hooktally",
    .off_arguments = "^\\S+\\shooks\\sdisable",
    .oldest = "0.72.0",
    .caution = "Gemini runs no hooks in a folder that you have not trusted, or under --sandbox.",
    .entry = entry,
    .examine = examine,
    .pin = &pin,
    .canary = "\"session_id\":\"doctor\",\"hook_event_name\":\"BeforeTool\","
              "\"tool_name\":\"run_shell_command\"",
};
