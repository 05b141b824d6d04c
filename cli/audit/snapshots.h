/* `policy show DIGEST`: the policy that decided a recorded call, as it was then. */
#ifndef CLI_AUDIT_SNAPSHOTS_H
#define CLI_AUDIT_SNAPSHOTS_H

#include "cli/verb.h"

/* Whether it is a SHA-256 in hex, or enough of the start of one. */
bool snapshot_is_digest(Str name);

/* Finds it in the home, or where --from says, checks it and prints it. Returns the exit status. */
int snapshot_show(const Invocation *invocation, Str digest);

#endif
