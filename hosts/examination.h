/* A host's settings as they apply in one project, and what `doctor` finds in them. */
#ifndef HOSTS_EXAMINATION_H
#define HOSTS_EXAMINATION_H

#include "hosts/registration.h"

typedef struct {
    Scope scope;
    bool is_plugin; /* the hooks file of our plugin, which the host itself installed */
    Str path, text;
    Str problem; /* why it could not be read or parsed; `text` is then empty */
    Json root;   /* missing for TOML */
    HookEntries entries;
    int64_t modified_ms;
} SettingsFile;

typedef enum { HEALTH_OK, HEALTH_WARN, HEALTH_FAIL } Health;

typedef struct {
    const char *check;
    Health health;
    const char *cure; /* NULL where all is well */
    Str detail;
} Symptom;

typedef struct Examination {
    Arena *arena;
    Host host;
    Str project;
    LIST(SettingsFile) files;
    /* The file whose hooks count: the administrator's, or else the first with ours; or NULL. */
    const SettingsFile *chief;
    LIST(Symptom) symptoms;
} Examination;

/* Reads the files that exist, at every scope; or only `named`, unless that is empty. */
Examination examination_begin(Arena *arena, Host host, Str project, Str named);
/* Whether the host has our hooks in every project. */
bool examination_finds_hooks(Arena *arena, Host host);

/* For a profile's `find_files` and `examine`. */
/* Empty if the file cannot be read. */
Str examination_text(const Examination *examination, Str path);
SettingsFile examination_read(const Examination *examination, Str path);
void examination_add(Examination *examination, SettingsFile file);
void examination_note(Examination *examination, Symptom symptom);

#endif
