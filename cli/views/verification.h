/* Sessions' verification state, as `status --json` and the report give it. */
#ifndef CLI_VIEWS_VERIFICATION_H
#define CLI_VIEWS_VERIFICATION_H

#include "audit/verify/verify.h"
#include "base/json/json_write.h"
#include "cli/views/summary.h"

/* One check for each session, against the anchors in `stores` too. A fault in an archive's seals,
 * checkpoint or anchors counts against all of its sessions. NULL if a store cannot be read. */
ChainCheck *verification_with_anchors(Arena *arena, const SummaryList *sessions,
                                      const StrList *stores, Error *error);
/* Adds the member `verification`. */
void verification_put(Buf *out, const ChainCheck *check, bool anchors_were_checked);

#endif
