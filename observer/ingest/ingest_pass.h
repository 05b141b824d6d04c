/* The parts of ingest, as they see one another. */
#ifndef OBSERVER_INGEST_INGEST_PASS_H
#define OBSERVER_INGEST_INGEST_PASS_H

#include <sys/stat.h>

#include "observer/ingest/batch.h"
#include "observer/ingest/ingest.h"
#include "observer/ingest/ingest_facts.h"

/* Bytes that a `span` record vouches for. */
typedef struct {
    int64_t from, to;
    Digest sha256;
} ReadRange;

struct IngestFile {
    Transcript transcript;
    Str key; /* stands for its path in heads */
    struct stat status;
    bool surveyed, visited;

    /* What the ledger says of it. */
    int64_t position;
    int64_t position_record; /* the offset of the record that says so; -1 if none does */
    bool unchanged;          /* since that record, going by size and time */
    bool adopted;            /* the position is that of a file of the same name elsewhere */
    bool watched;            /* a hook saw one of the entries before the position */
    bool has_edges;
    Digest edges;
    LIST(ReadRange) spans; /* those to check, the latest first */
};

/* The sessions that a fork may have copied its history from, open to read. */
typedef struct {
    LIST(Session *) sessions;
    Str parent, first_entry;
    int64_t parent_seq, entries;
    bool substantial; /* more than the host's own preamble, which a cleared session may share */
} Relatives;

/* One batch going into the open session. */
typedef struct {
    Ingest *ingest;
    IngestFile *file;
    Relatives *relatives;
    Session *session;
    Arena *arena;    /* emptied after each entry */
    int64_t time_ms; /* of the latest entry that has one */
    bool hooked;
    bool needs_root; /* no record yet marks where the session's history starts */
    bool decided;    /* a record names the policy */
} Pass;

/* observer/ingest/entries.c */

/* A draft with the pass's host and time, for the file's agent. */
Draft pass_draft(const Pass *pass, RecordKind kind, const char *event);
/* The same for an entry's agent, with the entry's id. */
Draft entry_draft(Pass *pass, const Entry *entry, RecordKind kind, const char *event);
/* awaited_first() for a text that is not redacted yet. */
bool pass_finds_awaited(Pass *pass, Awaited kind, Str agent, Str text, Record *record);
Record pass_append(Pass *pass, Draft *draft);
/* Records the entry unless it is recorded. False if it has to wait. */
bool entry_record(Pass *pass, Entry *entry, bool settled);

/* observer/ingest/imported.c */

void imported_record_start(Pass *pass);
/* If a turn has just ended and no hook saw it: says so, and checks its closing claims. */
void imported_record_stop(Pass *pass);
void imported_record_end(Pass *pass);

/* observer/ingest/entry_calls.c */

bool entry_record_call(Pass *pass, const Entry *entry, bool settled);
void entry_record_result(Pass *pass, const Entry *entry);
/* The ledger's id for a call that the transcript names. */
Str ledger_call_id(Pass *pass, Str host_id);

/* observer/ingest/agents.c */

/* Names the agent of an entry that leaves it out, by the chain that it hangs on. */
void agent_attribute(Pass *pass, Entry *entry);
/* Records what is new in `link`. `witness` is the agent whose entry tells of it. */
void agent_record_link(Pass *pass, AgentLink link, Str witness);

/* observer/ingest/positions.c */

Str file_key(Arena *arena, const Home *home, Str path);
/* Fills in what the ledger says of a file whose `status` is fresh. */
void file_survey(const Ingest *ingest, Session *session, IngestFile *file);
/* Whether another writer has moved the file's position since the survey. */
bool file_has_moved(Session *session, const IngestFile *file);
/* Whether the bytes before the position are still those that were read. */
bool file_is_intact(const IngestFile *file, int fd);
/* Flags a file that is not, and sets its position back to the start. */
void file_record_damage(Pass *pass);
bool file_record_span(Pass *pass, int fd, const Batch *batch, Error *error);

/* observer/ingest/forks.c */

/* Finds the sessions whose history `batch` repeats, or that the session's `fork` record stands
 * for; `fork_parent` is from that record, or empty. The session is not open.
 * False if that would take longer than a hook may. */
bool relatives_find(Ingest *ingest, const BatchRequest *request, const Batch *batch,
                    Str fork_parent, Relatives *relatives);
void relatives_close(Relatives *relatives);
/* Whether the entry is copied history. The first such entry gets the `fork` record. */
bool fork_covers(Pass *pass, const Entry *entry);
/* For a host that names the parent and copies nothing. */
void fork_record_named(Pass *pass, const Entry *entry);
/* Marks an entry at which a copy of this session's history could begin. */
void fork_mark_root(Pass *pass, Draft *draft, Str entry_id);

#endif
