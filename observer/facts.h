/* The table behind a session's facts: keyed digest to Fact, last write wins.
 *
 * New facts are appended to cache/recent, which is small enough to read whole, and a header written
 * after them commits them. When it fills, they move into the hash table in cache/table. So a hook
 * reads one small file and writes a few bytes however many facts there are. Nothing is synced: the
 * header names the boot that wrote it, and a cache from another boot is rebuilt. */
#ifndef OBSERVER_FACTS_H
#define OBSERVER_FACTS_H

#include "observer/fact_file.h"

/* The point in the ledger that the facts have reached. */
typedef struct {
    int64_t size, last_offset;
    uint64_t last_hash; /* str_hash() of the last record's hash */
} FactMark;

typedef struct {
    uint64_t format, owner, file_slots, file_used, recent_count;
    int64_t boot_ms;
    FactMark mark;
    uint64_t checksum;
} FactHeader;

typedef struct {
    Arena *arena;
    Str folder;
    bool writable;
    bool broken; /* a file did not hold what the header promised */
    int recent_fd;
    FactFile file;
    FactHeader header;
    LIST(FactEntry) recent; /* the stored ones, then those not yet committed */
    uint32_t *index;        /* over `recent`, once a scan would be slow */
    size_t index_slots, indexed;
    Arena index_memory;
} FactTable;

/* A cache that is missing, damaged, or made under another `owner` key opens as empty. */
void facts_open(FactTable *table, Arena *arena, Str folder, uint64_t owner, bool writable);
void facts_forget_all(FactTable *table);
bool facts_find(FactTable *table, KeyedDigest key, Fact *fact);
void facts_put(FactTable *table, KeyedDigest key, Fact fact);
/* Stores what was put. If the disk refuses, the files keep their earlier mark and the next opener
 * folds the rest again. */
void facts_commit(FactTable *table, FactMark mark);
void facts_close(FactTable *table);

#endif
