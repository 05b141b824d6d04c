/* Looking up one ref in a table of git's reftable format (Documentation/technical/reftable). */
#ifndef BASE_SYSTEM_REFTABLE_H
#define BASE_SYSTEM_REFTABLE_H

#include "base/arena.h"

/* Whether `table` has a record for the ref `name`. If so, *value is what the ref's own file would
 * hold: a commit in hex, or "ref: " and another name; it is empty if the ref was deleted. A damaged
 * table has no record from the damage on. */
bool reftable_find(Arena *arena, Str table, Str name, Str *value);

#endif
