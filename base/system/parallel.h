/* Running one function over many items, on several threads. A thread costs about as much to start
 * as fifty calls of stat(), so a hook asks only for large jobs. */
#ifndef BASE_SYSTEM_PARALLEL_H
#define BASE_SYSTEM_PARALLEL_H

#include "base/arena.h"

enum { MOST_WORKERS = 64, EVERY_CORE = 0 };

typedef struct {
    size_t number; /* below MOST_WORKERS */
    Arena *arena;  /* for results: this thread's alone, and good for as long as the caller's */
} Worker;

/* Returns when `task` has run for each index below `count`. Called from within a task, it starts no
 * more threads. */
void parallel_for(Arena *arena, size_t count, size_t threads,
                  void (*task)(void *context, size_t index, Worker worker), void *context);

#endif
