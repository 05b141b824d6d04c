/* The files from which hosts take their hooks, and what such a file says about ours. */
#ifndef HOSTS_SETTINGS_H
#define HOSTS_SETTINGS_H

#include "hosts/event.h"

enum { SETTINGS_LIMIT = 4 << 20 };

/* A local file is a project's that is not committed. */
typedef enum { SCOPE_USER, SCOPE_PROJECT, SCOPE_LOCAL, SCOPE_MANAGED } Scope;

static inline bool scope_is_every_project(Scope scope)
{
    return scope == SCOPE_USER || scope == SCOPE_MANAGED;
}

/* Some hosts let a user switch off every hook, the administrator's included, unless the
 * administrator's settings say that hooks are on. That saying is the pin. */
typedef struct {
    const char *file;   /* beside the managed hooks; NULL if it goes in their own file */
    const char *advice; /* "Users can switch hooks off until you set ..." */
    const char *misses; /* the keys of off switches that work in spite of it */
    /* Both give `text` back if there is nothing to do, or if the section is somebody else's. */
    Str (*add)(Arena *arena, Str text);
    Str (*remove)(Arena *arena, Str text);
    bool (*holds)(Arena *arena, Str text);
} HostPin;

struct EntryRequest;
struct Examination;

/* The part of a profile that `install`, `doctor` and self-protection go by. */
typedef struct HostSettings {
    const char *folder;          /* in the user's home */
    const char *folder_variable; /* moves that folder */
    const char *parent_variable; /* moves the folder that holds it */
    const char *system_folder;   /* the administrator's, in /etc */
    const char *apple_folder;    /* the same in /Library/Application Support, if it is there */
    /* For each scope, the file that takes our hooks and then others that `doctor` reads, as seen
     * from the host's folder, the project or the administrator's folder. A name that ends in /
     * stands for the JSON files in it. */
    const char *files[SCOPE_MANAGED + 1];
    /* Every file that can bear on hooks, as seen from one of the host's folders, or from anywhere
     * if it starts with a dot. A name may start with *, and ** is any number of folders. */
    const char *guarded;
    /* `key=value` or `section:key=value`. A value but true and false need only be contained. */
    const char *off_switches;
    const char *spare_managed; /* the keys of those that leave the administrator's hooks on */
    const char *judged_apart;  /* and of those that `examine` judges */
    const char *off_arguments; /* a pattern for its command line, when that switches hooks off */
    bool rejects_comments, rejects_bom;

    bool never_run;           /* known only from its documents, so installed only when named */
    const char *oldest;       /* the first version that has been seen to run our hooks */
    bool older_break;         /* and the ones before it do not, so they get none */
    const char *closed_since; /* the first that blocks a call when the gate cannot run */
    const char *closed_by;    /* the member of the gate's entry that asks for that */
    const char *caution;      /* what to tell the user whose own or project's file has changed */

    bool takes_args;  /* a handler with `args` is run without a shell */
    bool has_version; /* the file starts with "version": 1 */
    /* One item of an event's list, as JSON: see hosts/registration.h. */
    Str (*entry)(Arena *arena, const struct EntryRequest *request);
    /* For a host that loads code. The file is then wholly ours: this text, after a statement that
     * gives the constant `settings` the usual JSON. */
    const Str *plugin;
    const HostPin *pin;

    const char *canary; /* the members of a shell call's payload, besides cwd and tool_input */
    /* Adds the files that the lists above cannot name: see hosts/examination.h. */
    void (*find_files)(struct Examination *examination);
    /* Notes what else keeps this host from running the hooks. */
    void (*examine)(struct Examination *examination);
} HostSettings;

/* Where a decision gets its environment from. NULL is this process's own. */
typedef struct {
    Str (*get)(void *context, Str name);
    void *context;
} Variables;

/* Paths (settings_paths.c). None looks at the disk. */

/* The host's own folder in the user's home, wherever a variable has moved it. */
Str settings_home(Arena *arena, Host host);
/* The files of a scope; ours is the first. There are none if the host lacks the scope. */
StrList settings_files(Arena *arena, Host host, Scope scope, Str project);
/* That first one, or nothing. */
Str settings_file(Arena *arena, Host host, Scope scope, Str project);
/* Every host's files in a home or a project at `base`, if no variable has moved them. */
StrList settings_usual_files(Arena *arena, Str base);
/* The host that takes hooks or their off switch from this folded, absolute path, at any level
 * (user, project, local, managed, plugin); HOST_UNKNOWN for any other file. */
Host settings_host(Str path, const Variables *variables);
/* Whether removing or replacing this folder would take such files with it. */
bool settings_folder(Str path, const Variables *variables);
/* Whether the variable moves some host's folder, or switches its hooks off. */
bool settings_evaded_by(Str variable);

/* Text (settings_text.c). */

/* Takes the next token from *rest, skipping white space and comments: a quoted string, a bare
 * word, or one character of punctuation. False at the end. */
bool settings_next_token(Str *rest, Str *token);
/* The file with its byte order mark and comments turned into spaces, so that a
 * position in it is the same position in the file. Empty text reads as {}. */
bool settings_parse(Arena *arena, Str text, Str *plain, Json *root, Error *error);
/* What makes the host ignore a file that settings_parse() accepts, such as "comments"; or NULL. */
const char *settings_unreadable(Host host, Str text);
/* The hook executable that a command line or path runs, such as "hooktally-pre"; else empty. */
Str settings_hook_name(Str command);

/* Effects (settings_effect.c). These take a whole file or a fragment of one, in JSON (comments
 * allowed) or TOML. */

/* Whether the text registers any of our hooks, or enables our plugin. */
bool settings_hold_hooks(Str text);
/* Whether the text switches hooks off, or ours alone, or moves our state or policy. */
bool settings_disable_hooks(Str text);
/* Whether it has the key of a switch that turns off all hooks when true, in whatever syntax. */
bool settings_mention_switch(Str text);
/* The keys that switch hooks off, each once and NUL-terminated. */
StrList settings_off_switches(Arena *arena, Str text);
/* Whether going from `before` to `after` removes, narrows or disables a hook of ours. Pass an
 * edit's old and new text, or a file's old and new content; an empty `after` is its deletion. */
bool settings_change_weakens(Arena *arena, Str before, Str after);
/* Whether this is the key for our plugin, from whichever marketplace. */
bool settings_is_our_plugin(Str key);

#endif
