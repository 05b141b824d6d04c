/* Every file from which a host takes hooks or their off switch, as it applies in this folder. */
#ifndef CLI_SETUP_HOST_SETTINGS_H
#define CLI_SETUP_HOST_SETTINGS_H

#include "hosts/registration.h"

typedef struct {
    Scope scope;
    bool is_plugin; /* our plugin's own hooks file */
    Str path, text;
    Str problem; /* why it could not be read or parsed; `text` is then empty */
    Json root;   /* missing for TOML */
    HookEntries entries;
    int64_t modified_ms;
} SettingsFile;

typedef LIST(SettingsFile) SettingsFiles;

/* Those that exist, at every scope; or only `named`, unless that is empty. */
SettingsFiles host_settings_read(Arena *arena, Host host, Str named);
/* The file whose hooks count: the administrator's, or else the first that has ours. May be NULL. */
const SettingsFile *host_settings_chief(const SettingsFiles *files);
/* Whether the host has our hooks in every project. */
bool host_settings_hooked(Arena *arena, Host host);

#endif
