/* Starting a program that outlives us and that nobody waits for. */
#ifndef BASE_SYSTEM_DETACH_H
#define BASE_SYSTEM_DETACH_H

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    const char *const *argv; /* argv[0] is an absolute path; ends with NULL */
    StrList environment;     /* NAME=VALUE, NUL-terminated, added to ours */
    Str input;               /* its standard input; at most DETACHED_INPUT_LIMIT bytes */
} Detached;

enum { DETACHED_INPUT_LIMIT = 4096 };

/* It runs in a session of its own and has none of our descriptors, so the host does not wait for
 * its output and it holds none of our locks. */
bool detach(const Detached *program, Error *error);

/* Forks in the same way, but goes on in this program. It returns true in the child, which must end
 * with _exit(). The descriptor `kept` stays open there, under another number; -1 keeps none. */
bool detach_self(int kept);

#endif
