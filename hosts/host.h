/* What hooktally knows of a host: one profile for each coding agent.
 *
 * hosts/NAME/profile.c defines `const HostProfile host_NAME`, and the build lists it. A folder with
 * a settings.c can be installed, and one with a transcript.c can be imported. No other code names
 * a host: it asks the profile (scripts/check-hosts).
 *
 * Claude Code's dialect is the neutral one, so a profile says only where its host differs, and
 * any member but the name and title may be left out. Lists are words with spaces between them,
 * and a renaming is a word of the form `theirs=ours`. */
#ifndef HOSTS_HOST_H
#define HOSTS_HOST_H

#include "base/json/json_write.h"

typedef const struct HostProfile *Host;
#define HOST_UNKNOWN ((Host)NULL)
enum { MOST_HOSTS = 32 };

typedef enum {
    HOST_IS_NEUTRAL = 1 << 0,       /* its dialect is assumed where nothing says otherwise */
    HOST_ASKS = 1 << 1,             /* it can put a call to a person; see Event.can_ask */
    HOST_TELLS_BEFORE = 1 << 2,     /* the agent gets a reply's context before a call */
    HOST_TELLS_AFTER = 1 << 3,      /* and after one */
    HOST_TELLS_AT_PROMPTS = 1 << 4, /* and at a prompt or a sub-agent's start */
    HOST_SHOWS_LINE = 1 << 5,       /* the user sees a reply's notice */
    HOST_SHOWS_ALERT = 1 << 6,      /* it passes a desktop notice on to the terminal */
    HOST_REPLACES_INPUT = 1 << 7,   /* it takes a new input without granting the call */
    HOST_REPLACES_OUTPUT = 1 << 8,
    HOST_REPORTS_SETTINGS = 1 << 9 /* it sends EVENT_CONFIG_CHANGE, and takes no for an answer */
} HostAbility;

typedef enum {
    EVENT_OTHER, /* known only by `host_event`; recorded as it came */
    EVENT_NOISE, /* says nothing, and is not recorded */
    EVENT_CALL,
    EVENT_RESULT,
    EVENT_PERMISSION,
    EVENT_STOP,
    EVENT_STOP_FAILURE,
    EVENT_INTERRUPT,
    EVENT_AGENT_START,
    EVENT_AGENT_STOP,
    EVENT_SESSION_START,
    EVENT_SESSION_END,
    EVENT_PROMPT,
    EVENT_COMPACT,
    EVENT_CONFIG_CHANGE
} EventKind;

/* Every hook reads these, and arrays spare it the relocation of a pointer for each. */
typedef struct {
    char name[24];
    EventKind kind;
    bool unwanted;  /* understood if it comes, but not registered */
    char since[11]; /* the first version that knows it, if that is newer than the oldest */
} HostEvent;

/* Environment variables, besides those in the host's settings (hosts/settings.h). */
typedef struct {
    const char *project;  /* those that hold the session's first folder; the first is read */
    const char *process;  /* holds the host's process id */
    const char *plugin;   /* set for a hook that came with a plugin */
    const char *switches; /* those that switch hooks off, or change how they are run */
} HostVariables;

struct Event;
struct Payload;
struct Reply;
struct ToolCall;
struct ToolResult;

typedef struct {
    const char *names;    /* renamings of tools */
    const char *fields;   /* `Tool,Tool:theirs=ours`, by our names for the tools */
    const char *commands; /* `tool=field` for tools besides Bash whose field reaches a shell */
    const char *folders;  /* `tool=field`, by its name for the tool, for where a command runs */
    const char *patches;  /* its tools besides apply_patch that may be given a patch */
    /* Finishes a call that the lists above have been applied to. */
    void (*read_call)(Arena *arena, struct ToolCall *call);
    /* Unwraps result->output, and sets the status that it shows. */
    void (*read_result)(Arena *arena, const struct ToolCall *call, struct ToolResult *result);
} HostTools;

/* How much a payload looks like a host's. The best wins. */
typedef enum { LIKE_NOT, LIKE_IN_SHAPE, LIKE_IN_WORDS, LIKE_BY_PATH, LIKE_BY_NAME } Likeness;

typedef struct HostProfile {
    const char *name;     /* its folder's */
    const char *title;    /* for people */
    const char *provider; /* OpenTelemetry's name for the maker of its models */
    const char *programs; /* the first is looked for on PATH */
    const char *resume;   /* the command that takes a session's id and continues it */
    unsigned abilities;
    HostVariables variables;
    /* The hosts whose settings it runs as well, so that an event may come twice. */
    const char *borrows;

    const HostEvent *events; /* the gate's first; ends with a zeroed item */
    const char *members;     /* renamings of a payload's members */
    Likeness (*recognise)(const struct Payload *payload);
    /* Finishes an event that has been read in the neutral way. */
    void (*read_event)(Arena *arena, const struct Payload *payload, struct Event *event);
    HostTools tools;
    /* Adds the members of the JSON reply and returns the exit status: see hosts/reply.h. */
    int (*put_reply)(Buf *out, const struct Event *event, const struct Reply *reply);

    const struct HostSettings *settings;
    const struct HostTranscripts *transcripts;
} HostProfile;

/* By name; ends with NULL. */
extern const Host all_hosts[];
/* Values for --host, with bars between them: every host, those that can be installed and "all",
 * and those that can be imported. */
extern const char host_choices[], host_choices_to_install[], host_choices_to_import[];

/* These take HOST_UNKNOWN too. */
Str host_name(Host host);
const char *host_title(Host host);
static inline bool host_can(Host host, HostAbility ability)
{
    return host && host->abilities & ability;
}

Host host_from_name(Str name);
Host host_neutral(void);
/* Its position in all_hosts. */
size_t host_index(Host host);
Host host_of_program(Str program);
/* Whether some host gives this variable the session's first folder. */
bool host_names_project(Str variable);
/* Whether a version such as "2.1.96" comes before another. An empty one is neither. */
bool version_is_before(Str version, const char *other);

/* Whether a list, which may be NULL, has this word. */
static inline bool words_have(const char *words, Str word)
{
    return words && str_in(word, words);
}
Str words_first(const char *words);
/* What a list of renamings makes of `name`; empty if it does not have it. */
Str words_rename(const char *renamings, Str name);

#endif
