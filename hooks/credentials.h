/* What the hooks do about credentials. */
#ifndef HOOKS_CREDENTIALS_H
#define HOOKS_CREDENTIALS_H

#include "hooks/run.h"
#include "keep/change.h"

/* For a result that was just appended: masks its secrets in the reply if the policy asks and the
 * host can, and otherwise flags a live credential that it showed the model. */
void credentials_check_result(HookRun *run, const Record *result);
/* Flags a live credential that the call with this id wrote into a file that git tracks. */
void credentials_check_changes(HookRun *run, Kept *kept, Str call_id, const Changes *changes);

#endif
