/* Transcripts in a host-neutral form.
 *
 * A transcript is a file of JSON lines (or, from an older host, one JSON document). Each line
 * gives one or more entries. Reading never fails: what cannot be read is an entry of its own. */
#ifndef HOSTS_TRANSCRIPT_H
#define HOSTS_TRANSCRIPT_H

#include "base/system/lines.h"
#include "hosts/event.h"
#include "hosts/usage.h"

enum { TRANSCRIPT_LINE_LIMIT = 128 << 20 };

/* What a file is. A field that it does not reveal is empty. */
typedef struct {
    Host host;
    Str path;         /* NUL-terminated */
    Str session;      /* the root session, also for a sub-agent's file */
    Str agent;        /* "main", or the sub-agent whose file it is */
    bool is_document; /* rewritten as a whole, so there is no position to resume from */

    Str cwd, branch, head, repository, version, model;
    Str copied_from;   /* a session that its first entries name as their origin */
    Str first_message; /* its id, which a fork's copy shares */
    bool resumes;      /* it starts from history that is not in it */
    int64_t started_ms, last_ms, bytes;

    Str thread;             /* the reader's own: the file's id, or a hash of its folder */
    int64_t own_start;      /* lines with a lower ordinal repeat the parent's */
    bool lists_inner_calls; /* each call that a script made has a line of its own */
} Transcript;

typedef enum {
    ENTRY_BOOKKEEPING, /* nothing that the model said or saw */
    ENTRY_PROMPT,
    ENTRY_TEXT,
    ENTRY_REASONING,
    ENTRY_CONTEXT, /* text that the host put before the model */
    ENTRY_SUMMARY, /* what stands for the history after a compaction */
    ENTRY_CALL,
    ENTRY_RESULT,
    ENTRY_LINK, /* says only where a sub-agent came from */
    ENTRY_FORK, /* says that the session continues another */
    ENTRY_UNKNOWN,
    ENTRY_CORRUPT
} TranscriptEntryKind;

/* The `type` of a context entry which says that the turn was cut short. */
#define CONTEXT_FAILURE "failure"
#define CONTEXT_INTERRUPT "interrupt"

typedef enum { RAN_UNKNOWN, RAN_YES, RAN_NO } Ran;

typedef struct {
    Str agent, parent, call, type, description;
    const char *basis;
} AgentLink;

typedef struct {
    TranscriptEntryKind kind;
    Str type;       /* the host's word for it */
    Str id;         /* the host's id for the line; may be empty */
    int part;       /* tells apart the entries with one id */
    int64_t offset; /* of its line */
    size_t column;  /* of its object, from the first one on the line */
    Str source;     /* the JSON that it came from */
    int64_t time_ms;
    Str cwd, model;
    Str reply; /* the model's reply that it belongs to, where the host tells */

    /* An entry of any kind may carry a reply's tokens, or the host's running total of a model's
     * cost. Under one id, later counts include the earlier ones. */
    Str usage_id;
    Usage usage;
    bool names_model; /* `model` holds for the agent's later usage, which will name none */

    Str sandbox; /* where the line tells how commands are run: "on", "off" or the host's own word */

    Str agent;         /* empty for a sub-agent that the entry does not name */
    const char *basis; /* "file", "entry" or "chain" */
    Str follows;       /* with no agent: the id of that agent's previous entry, if it has one */

    Str text;
    PromptOrigin origin;

    ToolCall call;    /* of a result, only the id */
    bool from_script; /* read from a script's text, so a hook knows it under another id */
    bool unanswered;  /* no result will name it */
    bool hookless;    /* the host never shows this call to a hook */

    Json response; /* the host's own form: see tool_result_from() */
    ResultStatus status;
    Ran ran;
    const char *authority; /* who let it run or refused: user, rule, mode, hook or host */
    bool rewritten;        /* the host says that it ran with another input */
    Str spill;             /* the name of the side file that holds the whole output */

    AgentLink link;     /* on a link or a result */
    Str origin_session; /* on a fork its parent; else the session that it says it is a copy from */
} Entry;

typedef LIST(Entry) Entries;

/* Finds out from a file's first lines whose it is and what it is about. False, with the code
 * EINVAL if it is no host's transcript, or ENODATA if it holds no conversation. Everything is
 * copied into `arena`. */
bool transcript_describe(Arena *arena, Str path, Transcript *transcript, Error *error);
/* The same for a file whose host is known, reading no more than transcript_read_line() needs. */
bool transcript_attach(Arena *arena, Host host, Str path, Transcript *transcript, Error *error);

/* Adds the line's entries, which point into its text. A blank line has none. */
void transcript_read_line(Arena *arena, Transcript *transcript, const Line *line, Entries *entries);
/* Whether a last line that lacks its LF is whole all the same. */
bool transcript_line_is_whole(Str text);

/* The files of sub-agents that the layout puts under a session's main file. */
StrList transcript_children(Arena *arena, const Transcript *main, Str session);
/* Where one sub-agent's file is, in any layout; empty if there is none. */
Str transcript_of_agent(Arena *arena, const Transcript *any, Str agent);
/* What the host keeps beside a sub-agent's file about its origin; `agent` is empty if nothing. */
AgentLink transcript_agent_link(Arena *arena, const Transcript *transcript);
/* The path of a result's side file, which is only ever looked for in the session's own folder. */
Str transcript_spill_path(Arena *arena, const Transcript *transcript, Str name);
/* The folders in which the hosts keep their history, whether or not they exist. */
StrList transcript_history_folders(Arena *arena);

struct Reading;

/* The part of a profile that reads transcripts: see hosts/transcript_reader.h. */
typedef struct HostTranscripts {
    const char *history; /* the folders in the host's own that hold them */
    bool forks_copy;     /* a fork starts with a copy of its parent's entries, under the same ids */
    bool own_ids;        /* hooks get calls without the ids that the transcript gives them */
    bool keeps_input;    /* it has a call's input as the model gave it, to compare with a hook's */
    bool names_parent;   /* a sub-agent's file may name its parent in place of the root session */
    bool has_documents;  /* a file may be one JSON document over many lines */
    bool writes_late;    /* its last entries reach the file only after the last hook has run */
    /* One that adds no entry has called the object bookkeeping. */
    void (*read)(struct Reading *reading, Json object);
    /* Takes what it can from one of a file's first objects; false if that is not this host's. */
    bool (*describe)(Arena *arena, Json object, Transcript *transcript);

    /* The rest may be NULL. */
    /* Whether a file of nothing but such lines is the host's, though it holds no conversation. */
    bool (*is_bookkeeping)(Str line);
    /* These go by the start and the end of the file, which need not be whole JSON. */
    void (*describe_head)(Arena *arena, Str text, Transcript *transcript);
    void (*describe_tail)(Arena *arena, Str text, Transcript *transcript);
    /* Fills `session` and `agent` from the path, which is then all that attaching needs. */
    void (*describe_path)(Arena *arena, Transcript *transcript);
    /* The folder of a session's sub-agents; empty if there is none. */
    Str (*children)(Arena *arena, const Transcript *main, Str session);
    const char *child_prefix; /* of their files' names */
    Str (*of_agent)(Arena *arena, const Transcript *any, Str agent);
    AgentLink (*agent_link)(Arena *arena, const Transcript *transcript);
    Str (*spill_path)(Arena *arena, const Transcript *transcript, Str name);
} HostTranscripts;

static inline bool transcript_forks_copy(Host host)
{
    return host && host->transcripts && host->transcripts->forks_copy;
}

static inline bool transcript_is_written_late(Host host)
{
    return host && host->transcripts && host->transcripts->writes_late;
}

static inline bool transcript_ids_are_its_own(Host host)
{
    return host && host->transcripts && host->transcripts->own_ids;
}

static inline bool sandbox_is_off(Str mode)
{
    return str_in(mode, "off danger-full-access");
}

#endif
