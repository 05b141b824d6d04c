/* Recording what a session's transcripts have gained: each entry once, under the right agent.
 *
 * Fill in an Ingest, add files, and run it; the session must not be open. A file is read in
 * batches, each parsed outside the session's lock and appended under it, and each ending in a
 * `span` record that holds the new position. An entry's record holds the host's id for it, so a
 * batch that a crash cut short is simply read again. docs/transcripts.md gives the records. */
#ifndef OBSERVER_INGEST_INGEST_H
#define OBSERVER_INGEST_INGEST_H

#include "hosts/arguments.h"
#include "hosts/transcript.h"
#include "observer/session.h"
#include "shell/effects.h"

struct Policy;
struct AnalysedCall;

/* The policy's view of calls that no gate saw. PAST_JUDGE() in policy/past.h makes one. */
typedef struct {
    const struct Policy *policy;
    struct AnalysedCall *(*analyse)(World *world, const ToolCall *call, Str agent,
                                    Effects *effects);
    void (*describe)(const struct Policy *policy, struct AnalysedCall *call,
                     const ArgumentTags *tags, int64_t time_ms, Buf *head, Buf *body);
    bool (*distrusts)(const struct Policy *policy, Arena *arena, const ToolCall *call);
    bool (*applies)(const struct Policy *policy, World *world, const ToolCall *call,
                    const char *rule, Str path, int64_t now_ms);
    Str (*digest)(const struct Policy *policy);
    Str (*snapshot)(Arena *arena, const struct Policy *policy);
    bool checks_closing;
} IngestJudge;

/* Told of each record as it is appended, and of each stretch of bytes that is done with. */
typedef struct {
    void (*record)(void *context, const Record *record);
    void (*bytes)(void *context, int64_t count);
    void *context;
} IngestWatcher;

typedef struct IngestFile IngestFile;

typedef struct Ingest {
    Arena *arena;
    Home *home;
    Str session;
    IngestJudge judge;
    IngestWatcher watcher; /* may be zero */

    /* A hook reads at most this many bytes and leaves the rest; 0 for no limit, and patience. */
    int64_t budget;
    bool ended;        /* the session is over: every call is settled, and all bytes are checked */
    bool importing;    /* a session that no hook saw is opened, closed and sealed as well */
    bool revisit;      /* also read every file that the session's records name */
    int64_t sealed;    /* importing: how many of the session's records a seal covers already */
    Str coming_prompt; /* the calling hook is about to record this prompt itself */

    LIST(IngestFile *) files;
    bool unfinished; /* set if work was left for `hooktally work` */
    bool waiting; /* set if an entry, such as a call that is not settled, was left for next time */
    Str last_words;  /* in a hook: the main agent's text, if that was the last thing read of it */
    Str failure;     /* in a hook: why the host gave up, if that was the last thing read */
    int64_t records; /* how many were added */
} Ingest;

/* Adds a described file. Add a main file before its sub-agents'. */
void ingest_add(Ingest *ingest, const Transcript *transcript);
/* Adds a file that a host named, with the sub-agents' files that go with it. One that does not
 * exist, or does not yet say what it is, is passed over. `agent` is whose the host says it is,
 * which counts where the file itself names no sub-agent. */
void ingest_add_path(Ingest *ingest, Host host, Str path, Str agent);

/* Goes on to the other files after trouble with one, and reports the first. */
bool ingest_run(Ingest *ingest, Error *error);

#endif
