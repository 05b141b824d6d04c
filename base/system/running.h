/* What the system says about processes that we did not start. */
#ifndef BASE_SYSTEM_RUNNING_H
#define BASE_SYSTEM_RUNNING_H

#include "base/arena.h"

typedef struct {
    int64_t id, parent;
    int64_t started; /* in the system's own unit; it tells apart processes that had one id */
    Str name;        /* of its program, which the system cuts to about 15 bytes */
} RunningProcess;

/* False if there is no such process, or it has exited and is only waiting to be collected. */
bool running_find(Arena *arena, int64_t id, RunningProcess *process);
/* When it started, by the wall clock. It may be a second early. */
int64_t running_started_ms(const RunningProcess *process);
/* Names the set of processes that we can see, which differs inside a container. An id means
 * nothing in another. 0 if we can see none. */
int64_t running_namespace(void);

#endif
