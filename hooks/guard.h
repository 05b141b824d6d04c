/* What keeps a hook from failing silently. Most hosts run the call when a hook crashes or hangs, so
 * a fatal signal, exhausted memory and the deadline all end in one line and `status`. */
#ifndef HOOKS_GUARD_H
#define HOOKS_GUARD_H

void guard_process(int status, unsigned deadline_seconds);

#endif
