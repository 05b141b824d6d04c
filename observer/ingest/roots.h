/* cache/roots: which sessions have a history that starts, or restarts, at a given entry.
 *
 * A fork does not name its parent, so this is how one is found. Each line is an entry's id, a tab
 * and a session's. It is only a hint, rebuilt from the heads that say `"root":true`. */
#ifndef OBSERVER_INGEST_ROOTS_H
#define OBSERVER_INGEST_ROOTS_H

#include "ledger/home.h"

/* Reads the index, building it if it is missing. False if that would mean reading more than
 * `budget` bytes of ledgers; 0 is no limit. */
bool roots_load(Arena *arena, const Home *home, int64_t budget, Str *index);
/* Adds the sessions that have this root and are not yet in the list. */
void roots_find(Arena *arena, Str index, Str entry, StrList *sessions);
/* Call it before the record is committed. Ids are as heads hold them. */
void roots_add(Arena *arena, const Home *home, Str entry, Str session);

#endif
