/* Work that hooks leave to `hooktally work`. A request is an empty file named after the session, in
 * a queue's folder; one worker at a time, the holder of the queue's lock, takes them all. Reviews
 * wait on a model for minutes, so they have a queue of their own. */
#ifndef LEDGER_WORK_H
#define LEDGER_WORK_H

#include "ledger/home.h"

#define WORK_QUEUE "work"
#define REVIEW_QUEUE "to-review"
/* Sessions with a transcript backlog. A request here stays until the reading is done, so it
 * outlives a worker that is killed. */
#define READ_QUEUE "to-read"

/* Leaves a request in WORK_QUEUE, and starts a worker unless one is running. */
bool work_request(Home *home, Str session, Error *error);
/* WORK_QUEUE's lock, to close; -1 if another has it. */
int work_lock(Home *home);

bool work_queue_add(Home *home, const char *queue, Str session, Error *error);
int work_queue_lock(Home *home, const char *queue);
/* Removes one request and gives its session; false if there is none. */
bool work_queue_take(Home *home, const char *queue, Arena *arena, Str *session);
bool work_queue_remove(Home *home, const char *queue, Arena *arena, Str session);
/* The sessions that have a request. */
StrList work_queue_list(Home *home, const char *queue, Arena *arena);
bool work_queue_has_any(Home *home, const char *queue);

#endif
