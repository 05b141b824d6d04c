/* Our entries in a host's settings: what they look like, and finding them again. */
#ifndef HOSTS_REGISTRATION_H
#define HOSTS_REGISTRATION_H

#include "hosts/settings.h"

/* An event that we want, by the host's name for it, and the executable that it goes to. */
typedef struct {
    Str event, executable;
    EventKind kind;
} WantedHook;
typedef LIST(WantedHook) WantedHooks;
/* Those that this version of the host knows; all of them if it is empty. */
WantedHooks registration_wanted(Arena *arena, Host host, Str version);

typedef struct {
    Host host;
    Scope scope;
    Str version; /* the host's; empty if it is not known */
    Str folder;  /* of our executables */
} Installation;

/* An old host runs the call if the gate is missing or killed, unless the shell blocks it. */
#define OR_BLOCK " || exit 2"

/* What a profile's `entry` is told. */
typedef struct EntryRequest {
    const Installation *installation;
    EventKind kind;
    bool gates;
    bool asks_to_close; /* it is the gate's, and this version takes HostSettings.closed_by */
    int seconds;        /* for the host to wait */
    /* JSON strings: the executable's path, the same as a word for a shell, and a command line
     * that also names the host. The last two end in OR_BLOCK where the gate needs that. */
    const char *program, *word, *command;
} EntryRequest;

typedef struct {
    Str event, executable;
    Json list;    /* the event's array */
    Json group;   /* the item of it that holds the handler; missing where handlers stand alone */
    Json handler; /* the object with the command */
    size_t group_index, handler_index;
    bool mixed; /* the user made it part of a longer command, so it is not ours to remove */
} HookEntry;
typedef LIST(HookEntry) HookEntries;
/* The handlers in a file that run one of our executables. */
HookEntries registration_find(Arena *arena, Json root);
/* The program and arguments that the host starts for a handler, a shell if need be. */
StrList registration_command(Arena *arena, Host host, Json handler);

/* Whether this is the text of a plugin that we wrote: see HostSettings.plugin. */
bool registration_is_plugin(Str text);
/* The part of a file that registers hooks, which is all of it unless it is such a plugin. */
Str registration_json(Str text);
/* Whether `code`, and nothing else, follows that part. */
bool registration_has_code(Str text, Str code);

/* `text` with exactly our entries; unchanged if it has them. */
bool registration_add(Arena *arena, const Installation *installation, Str text, Str *result,
                      Error *error);
/* `text` without our entries, nor the containers that this leaves empty. */
bool registration_remove(Arena *arena, Str text, Str *result, Error *error);

#endif
