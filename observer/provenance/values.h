/* The observed values of a session: what its results showed and what its user typed. */
#ifndef OBSERVER_PROVENANCE_VALUES_H
#define OBSERVER_PROVENANCE_VALUES_H

#include "observer/session.h"

/* Marks the head of a `result` draft; provenance_distrusts() says which. */
void values_mark_untrusted(Draft *result);

typedef struct {
    Str tool, call; /* the first such call */
    int64_t seq;    /* of its result, in a fork's parent if it was inherited */
} UntrustedSource;

typedef LIST(UntrustedSource) UntrustedSources;

/* One entry for each tool through which the session has read untrusted content, in order. It rests
 * on heads alone, so erasure changes nothing. False if that cannot be known just now. */
bool values_untrusted_sources(Session *session, Arena *arena, UntrustedSources *sources);

/* Whether a recorded call reads a file that an untrusted download was saved to. */
bool values_reads_download(Session *session, Arena *arena, Str call_id);

#endif
