/* Where what an erasure drops may still be found. */
#ifndef CLI_AUDIT_COPIES_H
#define CLI_AUDIT_COPIES_H

#include "audit/bundle/erase.h"
#include "cli/context.h"

/* A line for each place, not yet safe for a terminal. `value` may be empty. */
StrList copies_out_of_reach(Arena *arena, const Context *context, const ErasePlanList *plans,
                            Str value);

#endif
