/* Where VS Code finds hooks: in Copilot's folders, but only entries that a shell runs. */
#include "base/system/path.h"
#include "base/system/places.h"
#include "hosts/examination.h"

#ifdef __APPLE__
#define USER_SETTINGS "Library/Application Support/Code/User/settings.json"
#else
#define USER_SETTINGS ".config/Code/User/settings.json"
#endif

static Str entry(Arena *arena, const EntryRequest *request)
{
    return arena_format(arena, "{\"type\": \"command\", \"command\": %s, \"timeout\": %d}",
                        request->command, request->seconds);
}

/* The editor's own settings may have trailing commas, so they are searched and not parsed. */
static void examine_editor(Examination *examination, Str path)
{
    const char *folder =
        examination->chief->scope == SCOPE_USER ? "\"~/.copilot/hooks\"" : "\".github/hooks\"";
    Str text = examination_text(examination, path), key = {0}, last = {0};
    for (Str token; settings_next_token(&text, &token); key = last, last = token)
        if (str_is(token, "false") && (str_is(key, "\"chat.useHooks\"") || str_is(key, folder)))
            examination_note(examination,
                             (Symptom){"enabled", HEALTH_FAIL, "remove that setting",
                                       arena_format(examination->arena, "%.*s is false in %s",
                                                    STR_ARG(key), path.ptr)});
}

static void examine(Examination *examination)
{
    Arena *arena = examination->arena;
    examine_editor(examination, path_join(arena, place_user_home(arena), STR(USER_SETTINGS)));
    examine_editor(examination,
                   path_join(arena, examination->project, STR(".vscode/settings.json")));
}

const HostSettings vscode_settings = {
    .folder = ".vscode",
    .files = {"../.copilot/hooks/hooktally-vscode.json", ".github/hooks/hooktally-vscode.json"},
    .never_run = true,
    .caution =
        "VS Code runs a call if the gate is missing, and an organisation can turn its hooks off.",
    .has_version = true,
    .entry = entry,
    .examine = examine,
};
