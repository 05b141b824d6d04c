/* Our entries in a host's settings: where they go, what they look like, and finding them again. */
#ifndef HOSTS_REGISTRATION_H
#define HOSTS_REGISTRATION_H

#include "hosts/event.h"

enum { SETTINGS_LIMIT = 4 << 20 };

/* Only Claude Code has a local file: a project's that is not committed. */
typedef enum { SCOPE_USER, SCOPE_PROJECT, SCOPE_LOCAL, SCOPE_MANAGED } Scope;

static inline bool scope_is_every_project(Scope scope)
{
    return scope == SCOPE_USER || scope == SCOPE_MANAGED;
}

/* The value of the variable that moves the host's own folder; empty if there is none. */
Str registration_moved_folder(Host host);
/* The host's own folder in the user's home, wherever its variable has moved it. */
Str registration_host_folder(Arena *arena, Host host);
/* The file that takes hooks at this scope; empty if the host has none. */
Str registration_file(Arena *arena, Host host, Scope scope, Str project);

/* An event that we want, by the host's name for it, and the executable that it goes to. */
typedef struct {
    Str event, executable;
} WantedHook;
typedef LIST(WantedHook) WantedHooks;
WantedHooks registration_wanted(Arena *arena, Host host);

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

/* `text` with exactly our entries, for the executables in `folder`; unchanged if it has them. */
bool registration_add(Arena *arena, Host host, Str folder, Str text, Str *result, Error *error);
/* `text` without our entries, nor the containers that this leaves empty. */
bool registration_remove(Arena *arena, Str text, Str *result, Error *error);

#endif
