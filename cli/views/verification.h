/* A session's verification state, as `status --json` and the report give it. */
#ifndef CLI_VIEWS_VERIFICATION_H
#define CLI_VIEWS_VERIFICATION_H

#include "base/json_write.h"
#include "ledger/verify.h"

/* Adds the member `verification`. */
void verification_put(Buf *out, const ChainCheck *check);

#endif
