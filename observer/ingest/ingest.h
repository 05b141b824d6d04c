/* Recording what a session's transcripts have gained: each entry once, under the right agent.
 *
 * Fill in an Ingest, add files, and run it; the session must not be open. A file is read in
 * batches, each parsed outside the session's lock and appended under it, and each ending in a
 * `span` record that holds the new position. An entry's record holds the host's id for it, so a
 * batch that a crash cut short is simply read again.
 *
 * A hook leaves more than 4 MiB to a detached `hooktally work`. A call is taken from a
 * transcript only once its result, a later turn or the session's end is there. Where hooks get
 * no call ids, calls with equal input are joined in order. A call that the host rejected did not
 * run, so it is not flagged as ungated, and nor is history from before the first hook. Fields
 * that the host drops, defaults and resolved paths are no change of input.
 *
 * A file of up to 128 KiB is checked in full whenever it grows. Of a longer one, the first and
 * last 2 KiB that were read are checked, and the whole of it at the session's end, on import,
 * and whenever it was replaced or touched without growing. A changed file is read again from its
 * start. A line is held in memory whole, and one over 128 MiB is recorded as corrupt.
 *
 * A session that no hook saw gets `session` records at its start, its turns' ends and its end,
 * and a closed seal. A sub-agent whose own file is missing has only its link. Bookkeeping and
 * lists of tools are kept only in their span's digest. Whole-file copies and images in results
 * are kept as `bytes` and `sha256`, and a text over 4 MiB as those and its start. Positions and
 * entries' ids are in heads, so an import after `erase` brings nothing back.
 *
 * The records have `source` "transcript", and add to docs/ledger.md. A head may hold:
 *
 *   entry, part  the host's id for the entry (ours if it has none), and which of its blocks
 *   basis        why it is this agent's: file (whose file it is), entry (the entry says so)
 *                or chain (it follows that agent's entry)
 *   root         a fork's copy of this history could start here
 *   ran          false on a call or result that the host refused
 *   authority    who let the call run, or refused it: user, rule, mode, hook or host
 *   hooked       on an ungated call: hooks were on at the time
 *   hookless     on an ungated call: the host never shows this tool to hooks
 *
 * A `message` has `text` and `model`. An `agent` record with the event "link" has `parent`,
 * `call` and a `basis` (meta, result, progress, prompt or event); a later link adds what an
 * earlier one lacked. A `fork` has `parent`, `parent_seq` (the last record inherited) and
 * `entries` (how many were copied). The events of `detail` records are:
 *
 *   context      body: `text` that the host put before the model, and its `type`
 *   summary      body: `text` of a compaction
 *   model        head: the `model` that this agent uses from here on
 *   usage        head: `model`; `reply`, an id; `usage`, the tokens or stated `cost_microusd`
 *                that are new under that id; `total`, if the id was seen before
 *   match        head: `of`, the hook's record of the same prompt or call; `host_call`,
 *                where the hook had no id
 *   result       head: `status`, `ran`, `authority`, for a result that a hook recorded first
 *   spill        head: `call`; body: `file`, `bytes`, `sha256` and `text` of an output that
 *                the host kept in a side file
 *   unknown,     body: `type` or `cause`, `offset`, `bytes`, `sha256`, and up to 16 KiB of
 *   corrupt      the `payload` or `text`
 *   span         head: `file`, a keyed digest of its path; `from` and `to`, the bytes just
 *                read; body: `transcript`, `bytes`, `sha256`, `bookkeeping` (lines by type) */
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
