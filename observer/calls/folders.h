/* The folders that a session works in: where it started, and those that the user added. They are
 * the member `folders` of its opening records, and of a `detail` record when one is added. */
#ifndef OBSERVER_CALLS_FOLDERS_H
#define OBSERVER_CALLS_FOLDERS_H

#include "observer/session.h"
#include "shell/world.h"

void folders_write(const SessionFolders *folders, Buf *body);
/* Replaces *folders with what the session last recorded, and tells whether they differed. If it
 * recorded no more than the start that *folders has, no record is read. */
bool folders_recall(Session *session, Arena *arena, SessionFolders *folders);

#endif
