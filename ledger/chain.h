/* Appending to a hash chain. The caller holds the chain's lock from open to close.
 *
 * Records are added in memory and reach the disk together, at chain_commit(). If the file ends in
 * damage, opening adds a `repair` record that keeps those bytes and will take their place. */
#ifndef LEDGER_CHAIN_H
#define LEDGER_CHAIN_H

#include "base/system/file.h"
#include "ledger/draft.h"
#include "ledger/record.h"

typedef struct {
    int64_t seq; /* 0 for an empty chain */
    DigestHex hash;
    int64_t offset;
    bool ends_batch; /* it is of a sort that is written together with others */
} ChainTip;

typedef struct {
    Home *home;
    Arena *arena;
    Str path;
    Str session; /* empty for the chain of seals */
    int fd;
    int64_t size;        /* where the committed records end */
    int64_t file_size;   /* more than `size` while damage awaits repair */
    int64_t modified_ms; /* of the last commit */
    ChainTip committed, tip;
    Buf pending;
} Chain;

bool chain_open(Chain *chain, Arena *arena, Home *home, Str path, Str session, Error *error);
/* Without the lock: only chain_record_at() may follow. */
bool chain_open_to_read(Chain *chain, Arena *arena, Str path, Error *error);
/* Returns the record as it will be stored, in the draft's arena. */
Record chain_add(Chain *chain, Draft *draft);
/* On failure the added records are gone, and a `repair` record says so if the disk allows. */
bool chain_commit(Chain *chain, Durability durability, Error *error);
/* Copies a record, committed or only added, into `arena`. */
bool chain_record_at(const Chain *chain, Arena *arena, int64_t offset, Record *record);
void chain_close(Chain *chain);

#endif
