/* A hash table of facts in a file, read and written one block at a time so that memory stays flat.
 *
 * A key's slot follows its leading bits, so keys in order visit the blocks in order. */
#ifndef OBSERVER_FACT_FILE_H
#define OBSERVER_FACT_FILE_H

#include "base/hash.h"

typedef struct {
    int64_t offset; /* by convention, where the record behind the fact starts in the ledger */
    int64_t number; /* the fold's own */
} Fact;

typedef struct {
    KeyedDigest key;
    Fact fact;
} FactEntry;

typedef struct {
    int fd; /* -1 while there is no file */
    uint64_t slots, used;
} FactFile;

typedef enum { FACT_ABSENT, FACT_FOUND, FACT_UNREADABLE } FactSearch;

/* Fails unless the file has the size that `slots` implies. */
bool fact_file_open(FactFile *file, const char *path, bool writable);
FactSearch fact_file_find(const FactFile *file, KeyedDigest key, Fact *fact);
/* Later entries replace earlier ones. Creates the file, or replaces it with a larger one. */
bool fact_file_add(FactFile *file, const char *path, const FactEntry *entries, size_t count);

/* A key's leading 64 bits. */
uint64_t fact_key_bits(KeyedDigest key);

static inline bool fact_key_eq(KeyedDigest a, KeyedDigest b)
{
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

#endif
