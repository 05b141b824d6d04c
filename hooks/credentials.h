/* What hooktally-post does about credentials. */
#ifndef HOOKS_CREDENTIALS_H
#define HOOKS_CREDENTIALS_H

#include "hooks/run.h"

/* For a result that was just appended: masks its secrets in the reply if the policy asks and the
 * host can, and otherwise flags a live credential that it showed the model. */
void credentials_check_result(HookRun *run, const Record *result);

#endif
