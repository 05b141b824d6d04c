/* The summaries of all a source's sessions, without reading their ledgers again.
 *
 * A home keeps them in cache/summaries. An entry holds while its ledger's size and time are the
 * same, and a ledger that grew is read from where its entry stops. The file is written only when
 * that saves real work, and a home that cannot be written is merely slower. */
#ifndef CLI_VIEWS_CATALOG_H
#define CLI_VIEWS_CATALOG_H

#include "cli/views/summary.h"

typedef enum { CACHE_REFRESH, CACHE_READ_ONLY } CacheUse;

/* The latest activity first. `home` is where the cache lives; empty for none. It may leave out
 * sessions untouched since `since_ms`. A ledger that will not open is named in `problems`. */
SummaryList catalog_read(Arena *arena, const Source *source, Str home, CacheUse use,
                         int64_t since_ms, StrList *problems);

#endif
