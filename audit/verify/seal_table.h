/* An archive's seals, checked and sorted by the session that they name. */
#ifndef AUDIT_VERIFY_SEAL_TABLE_H
#define AUDIT_VERIFY_SEAL_TABLE_H

#include "audit/sign/merkle.h"
#include "audit/verify/verify.h"
#include "ledger/record.h"

typedef struct {
    int64_t seq; /* in seals.jsonl */
    int64_t count, time_ms;
    Digest last;
    bool closed;
    int64_t earlier_ms; /* the latest date on a line before it */
} Seal;
typedef LIST(Seal) SealList;

typedef struct {
    int64_t seq;
    Digest hash;
} SealLine;

/* If the chain of seals is broken, the table holds what came before the break. */
struct SealTable {
    bool present; /* seals.jsonl exists */
    ChainCheck check;
    MerkleTree tree;
    Map sessions;         /* the SHA-256 of an id, in hex, to its SealList, by rising `count` */
    LIST(SealLine) lines; /* all but those that a proof stands for */
    int64_t latest_ms;    /* of any line */
    int64_t anchored;     /* how many lines an anchor covers; for the caller to set */
};

SealTable *seal_table_load(Arena *arena, const Archive *archive);
/* Only the lines that name these sessions, each checked by itself; `tree` stays empty. */
SealTable *seal_table_load_some(Arena *arena, const Archive *archive, const Str *sessions,
                                size_t count);
SealTable *seal_table_load_one(Arena *arena, const Archive *archive, Str session);
/* The SHA-256 of each session that was sealed since then, as the keys. Nothing is checked. */
Map seals_name_since(Arena *arena, const Archive *home, int64_t since_ms);
SealList seal_table_find(const SealTable *table, Str session);
bool seal_is_of(const Seal *seal, const Record *record);
/* How many of a session's records are sealed. */
int64_t seals_reach(SealList seals);

#endif
