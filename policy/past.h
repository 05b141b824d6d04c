/* Deciding a call that is over, for `import` and ingest: the same decide(), with no disk. */
#ifndef POLICY_PAST_H
#define POLICY_PAST_H

#include "policy/decide.h"
#include "policy/provenance.h"
#include "policy/rules/afterwards.h"

typedef struct AnalysedCall AnalysedCall;

/* Works out what the call would do. The result is in the World's arena. */
AnalysedCall *past_analyse(World *world, const ToolCall *call, Str agent, Effects *effects);
/* A call that cannot be decided is denied, as the gate would have denied it. `tags` may be NULL. */
Ruling past_decide(const Policy *policy, AnalysedCall *call, const ArgumentTags *tags,
                   int64_t time_ms);
/* Decides, and adds the decision to a record's head and its findings to the body. */
void past_describe(const Policy *policy, AnalysedCall *call, const ArgumentTags *tags,
                   int64_t time_ms, Buf *head, Buf *body);

/* An IngestJudge (observer/ingest/ingest.h). The observer may not include the policy, so it is
 * handed these instead. */
#define PAST_JUDGE(in_force)                                                                       \
    {                                                                                              \
        .policy = (in_force), .analyse = past_analyse, .describe = past_describe,                  \
        .distrusts = provenance_distrusts, .applies = afterwards_applies, .digest = policy_digest, \
        .snapshot = policy_snapshot,                                                               \
        .checks_closing = provenance_closing_action(in_force) != CLOSING_OFF                       \
    }

#endif
