/* Work that hooks leave to `hooktally work`. A request is an empty file in work/ named after the
 * session; one worker at a time, the holder of work.lock, takes them all. */
#ifndef LEDGER_WORK_H
#define LEDGER_WORK_H

#include "ledger/home.h"

/* Leaves the request, and starts a worker unless one is running. */
bool work_request(Home *home, Str session, Error *error);

/* The worker's lock, to close; -1 if another has it. */
int work_lock(Home *home);
/* Removes one request and gives its session; false if there is none. */
bool work_take(Home *home, Arena *arena, Str *session);
bool work_is_waiting(Home *home);

#endif
