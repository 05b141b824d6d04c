#include "hosts/examination.h"

#include "base/system/file.h"
#include "base/system/path.h"

Str examination_text(const Examination *examination, Str path)
{
    Str text = {0};
    file_read(examination->arena, path.ptr, SETTINGS_LIMIT, &text, NULL);
    return text;
}

SettingsFile examination_read(const Examination *examination, Str path)
{
    Arena *arena = examination->arena;
    SettingsFile file = {0};
    struct stat status;
    Str text, plain;
    Error error;
    if (stat(path.ptr, &status) != 0)
        return file;
    file = (SettingsFile){.path = path, .modified_ms = file_modified_ms(&status)};
    if (file_read(arena, path.ptr, SETTINGS_LIMIT, &text, &error) &&
        (str_ends(path, STR(".toml")) ||
         settings_parse(arena, registration_json(text), &plain, &file.root, &error))) {
        file.text = text;
        file.entries = registration_find(arena, file.root);
    } else {
        file.problem = arena_copy(arena, str_from(error.message));
    }
    return file;
}

/* In the home folder, the project's file is the user's. */
void examination_add(Examination *examination, SettingsFile file)
{
    for (size_t i = 0; i < examination->files.count; i++)
        if (path_eq(examination->files.items[i].path, file.path))
            return;
    if (file.path.len)
        *LIST_PUSH(examination->arena, &examination->files) = file;
}

void examination_note(Examination *examination, Symptom symptom)
{
    *LIST_PUSH(examination->arena, &examination->symptoms) = symptom;
}

static void add_path(Examination *examination, Scope scope, Str path)
{
    Arena *arena = examination->arena;
    StrList names = {0};
    if (!str_ends(path, STR("/"))) {
        SettingsFile file = examination_read(examination, path);
        file.scope = scope;
        examination_add(examination, file);
        return;
    }
    folder_list(arena, path.ptr, &names, NULL);
    for (size_t i = 0; i < names.count; i++)
        if (str_ends(names.items[i], STR(".json")) && !str_starts(names.items[i], STR(".")))
            add_path(examination, scope, path_resolve(arena, path, names.items[i]));
}

Examination examination_begin(Arena *arena, Host host, Str project, Str named)
{
    Examination examination = {.arena = arena, .host = host, .project = project};
    if (named.len)
        add_path(&examination, SCOPE_USER, named);
    for (Scope scope = SCOPE_USER; !named.len && scope <= SCOPE_MANAGED; scope++) {
        StrList paths = settings_files(arena, host, scope, project);
        for (size_t i = 0; i < paths.count; i++)
            add_path(&examination, scope, paths.items[i]);
    }
    if (!named.len && host->settings->find_files)
        host->settings->find_files(&examination);
    for (size_t i = 0; i < examination.files.count; i++) {
        const SettingsFile *file = &examination.files.items[i];
        if (file->entries.count && (!examination.chief || file->scope == SCOPE_MANAGED))
            examination.chief = file;
    }
    return examination;
}

bool examination_finds_hooks(Arena *arena, Host host)
{
    const SettingsFile *chief = examination_begin(arena, host, STR("/"), STR("")).chief;
    return chief && scope_is_every_project(chief->scope);
}
