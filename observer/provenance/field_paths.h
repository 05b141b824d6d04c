/* Field paths in the index, so that citing a field costs the same however large its result was.
 *
 * "rows.7.id" is a pattern, noted once for the record, and up to two positions, which travel in the
 * value's own fact as a locator. */
#ifndef OBSERVER_PROVENANCE_FIELD_PATHS_H
#define OBSERVER_PROVENANCE_FIELD_PATHS_H

#include "base/map.h"
#include "observer/session.h"

/* For folds only. `patterns` starts empty for each record. The locator is above 0 and takes 55
 * bits. */
int64_t field_path_note(Session *session, Map *patterns, int64_t record_offset, Str path);
Str field_path_find(Session *session, Arena *arena, int64_t record_offset, int64_t locator);

#endif
