/* Finding the last record of a chain's file, at a cost that does not grow with the chain. */
#ifndef LEDGER_TAIL_H
#define LEDGER_TAIL_H

#include "ledger/chain.h"

/* Fills *tip, and *end with where that record's line ends; any bytes after it are damage. A line
 * with a record's shape counts even if its hashes are wrong: that is for `verify` to report, not
 * for a writer to remove. On failure the cause is in errno. */
bool tail_find(int fd, int64_t file_size, ChainTip *tip, int64_t *end);

ChainTip tip_of(const Record *record);

#endif
