/* Sessions' verification state, as `status --json` and the report give it. */
#ifndef CLI_VIEWS_VERIFICATION_H
#define CLI_VIEWS_VERIFICATION_H

#include "audit/verify/verify.h"
#include "base/json/json_write.h"
#include "cli/views/summary.h"

typedef struct {
    ChainCheck *checks; /* one for each session */
    int64_t deleted;    /* sessions that their archives' seals vouch for, and that are gone */
    bool with_anchors;
} Verification;

/* Against the anchors in `stores` too. A fault in an archive's seals, checkpoint or anchors counts
 * against all of its sessions. Without `whole_archives` there is one session. */
bool verification_run(Arena *arena, const SummaryList *sessions, const StrList *stores,
                      bool whole_archives, Verification *verification, Error *error);
/* How many sessions that the home sealed since then are gone. Those in `present` are not. */
int64_t verification_count_deleted(Arena *arena, Str home, int64_t since_ms,
                                   const SummaryList *present);
/* Adds the member `verification`. */
void verification_put(Buf *out, const ChainCheck *check, bool anchors_were_checked);

#endif
