/* Writing `change` records, and the facts that the hooks need about keeping. */
#ifndef OBSERVER_CALLS_CHANGES_H
#define OBSERVER_CALLS_CHANGES_H

#include "keep/calls.h"
#include "ledger/draft.h"
#include "observer/session.h"

#define RULE_DISCARDED "work.discarded"

/* Appends as many records as the changes need, each a copy of `pattern` with a share of them, and
 * gives the `seq` of the first. `writer` is as for copies_add(). `call` may be NULL. */
int64_t changes_append(Session *session, Kept *kept, const Draft *pattern, const Changes *changes,
                       const OpenCall *call, Str writer);

/* The same for what has been seen of an open call, which is filled into `pattern`. */
Changes changes_record_call(Session *session, KeptTree *tree, OpenCall *call, Draft *pattern);

/* The names of the indexes in which this call was opened; none if it only reads. */
StrList changes_trees_of_call(Session *session, Arena *arena, Str id);
/* The same for all of the session's calls. */
StrList changes_trees(Session *session, Arena *arena);
/* The flags of RULE_DISCARDED since the last stop or undo. */
typedef struct {
    int64_t files;
    Record first;
} UntoldLoss;
UntoldLoss changes_untold_loss(Session *session, Arena *arena);

#endif
