/* Removes a file or a tree if this process ends, however it ends: by Ctrl-C, a closed pipe or
 * SIGKILL. It is for half-written and temporary copies of the record, which `erase` cannot find.
 *
 * A sweeper is a forked child, so start it while there is one thread. If it cannot start, nothing
 * is swept. */
#ifndef BASE_SYSTEM_SWEEPER_H
#define BASE_SYSTEM_SWEEPER_H

#include <sys/types.h>

typedef struct {
    pid_t pid; /* 0 if there is none */
    int lifeline;
} Sweeper;

Sweeper sweeper_start(const char *path);
/* Leaves the path as it is. */
void sweeper_call_off(Sweeper *sweeper);

#endif
