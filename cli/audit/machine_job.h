/* `anchor --all-users`: root anchors every user's home, with credentials that no user can read.
 *
 * Root never opens a home. For each one it runs `hooktally anchor --hand-over` as the owner, in a
 * bare environment, and stores what that hands it (cli/audit/delivery.h). The owner can control
 * that process, so what it hands over goes only to the managed file's stores, and only below a
 * folder that root names for the owner. */
#ifndef CLI_AUDIT_MACHINE_JOB_H
#define CLI_AUDIT_MACHINE_JOB_H

#include "policy/load/policy.h"

typedef struct {
    Str folder; /* the user's home folder */
    uint32_t uid, gid;
    int64_t stored; /* how many objects */
    Str failure;    /* empty if all went well; not yet safe for a terminal */
} HomeVisit;

typedef LIST(HomeVisit) HomeVisitList;

/* One user's failure does not stop the rest, and is no failure here. */
bool machine_job_run(Arena *arena, const Policy *policy, HomeVisitList *visits, Error *error);

#endif
