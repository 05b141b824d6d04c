/* The policy and the home that a verb works under. */
#ifndef CLI_CONTEXT_H
#define CLI_CONTEXT_H

#include "ledger/draft.h"
#include "policy/load/policy.h"

typedef struct {
    Policy *policy;
    Home *home;
} Context;

/* As they apply in `folder`, or in the working directory if that is empty. It writes nothing, and
 * reports a policy that does not load on stderr, once a run. */
Context context_open(Arena *arena, Str folder);
/* A record of something that was done with a verb; its body starts with who did it. */
Draft context_draft(Arena *arena, RecordKind kind, const char *event);

#endif
