/* What one session amounts to, from one pass over its ledger. Nothing is verified. */
#ifndef CLI_VIEWS_SUMMARY_H
#define CLI_VIEWS_SUMMARY_H

#include "audit/verify/source.h"
#include "cli/views/ending.h"

typedef struct {
    int64_t started_ms, ended_ms; /* of the agents' activity: a later review moves neither */
    int64_t records, calls, agents;
    int64_t calls_emptied;         /* whose bodies were erased or left out */
    int64_t calls_watched;         /* around which files were compared */
    int64_t denied, held, flagged; /* records by decision, whether or not it was enforced */
    int64_t denials_unenforced, holds_unenforced; /* of those: imported, or only observed */
    int64_t findings;                             /* the reviewer's supported ones */
    int64_t dismissed;                            /* of those four together */
    int64_t last_concern_ms;                      /* when the latest of those four was */
    int64_t unreadable;                           /* lines */
    int64_t closed;    /* 1 if the last thing that happened was its end */
    int64_t is_review; /* 1 if it only holds verdicts on another machine's session */
    int64_t title_seq;
    TurnState turn;
    /* How far the pass got, so that the next can go on from there. */
    int64_t last_offset, next_offset;
    uint64_t last_hash;
} SummaryNumbers;

/* Texts are as stored, so not safe for a terminal, and are empty where the body is gone. */
typedef struct {
    StoredSession stored;
    Str short_id; /* a prefix known to name it alone; empty if none is */
    SummaryNumbers numbers;
    Str host, model, user, machine;
    Str project, worktree, cwd, repository;
    Str branches;  /* each that it was seen on, a line each, the latest last */
    Str title;     /* the start of the user's first prompt that says something */
    Str agent_ids; /* a line each */
    Str usage;     /* for spending_of() */
} Summary;
typedef LIST(Summary) SummaryList;

/* Start with {.stored = session}. On one that summary_can_resume(), it reads only what is new. */
bool summary_read(Arena *arena, Summary *summary, Error *error);
/* Whether the last record that it took in is still where it was. */
bool summary_can_resume(const Summary *summary);

/* Tells sessions apart where an id or a path alone does not: in copies, and in one bundle. */
Str summary_key(Arena *arena, const Summary *summary);
/* The repository's main checkout, else the folder that it ran in. */
Str summary_project(const Summary *summary);
/* The checkout that it ran in, else its folder. */
Str summary_folder(const Summary *summary);
Str summary_branch(const Summary *summary);
/* As of now: it may look for the host's process. */
Ending summary_ending(const Summary *summary);
/* By its head, which outlives an erasure. */
int64_t summary_findings_in(const Record *verdict);
/* Denied, held and flagged records and findings, dismissed or not. */
int64_t summary_concerns(const Summary *summary);

#endif
