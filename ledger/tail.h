/* Finding the last record of a chain's file, at a cost that does not grow with the chain. */
#ifndef LEDGER_TAIL_H
#define LEDGER_TAIL_H

#include "ledger/chain.h"

/* Disks write whole blocks, whose size is a multiple of this. */
enum { SMALLEST_BLOCK = 512 };

/* Fills *tip, and *end with where that record's line ends; any bytes after it are damage. A line
 * with a record's shape counts even if its hashes are wrong: that is for `verify` to report, not
 * for a writer to remove. On failure the cause is in errno. */
bool tail_find(int fd, int64_t file_size, ChainTip *tip, int64_t *end);

/* A power cut can keep the end of a write and leave zeros in place of its earlier blocks. Sets
 * *hole to a place in the first such run after `from`, or to -1. The cause of a failure is in
 * errno. */
bool tail_find_hole(int fd, int64_t from, int64_t file_size, int64_t *hole);

ChainTip tip_of(const Record *record);

#endif
