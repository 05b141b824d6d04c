/* The option --record, which names records by their `seq`: "7" or "7-9,12". */
#ifndef CLI_VIEWS_RANGES_H
#define CLI_VIEWS_RANGES_H

#include "audit/bundle/copy.h"
#include "cli/verb.h"

/* Adds them in the order given. */
bool ranges_from_option(const Invocation *invocation, RangeList *ranges, Error *error);
bool ranges_hold(const RangeList *ranges, int64_t seq);

#endif
