/* Whose change is it? Several calls, of several sessions, may be running in one tree.
 *
 * A change goes to a running call that named its path; else to one that may change anything; else
 * to one that may have left something running; else to nobody. Where several qualify, each session
 * among them gets the change once, marked as unsure. */
#ifndef KEEP_CALLS_H
#define KEEP_CALLS_H

#include "keep/tree.h"

typedef enum { AT_CALL, AT_RESULT, AT_STOP, AT_PROMPT, AT_END, AT_UNDO } Occasion;

/* The hook on whose behalf the tree was looked at. */
typedef struct {
    Occasion occasion;
    CallName name; /* its `id` is empty unless it is about a call */
    int64_t time_ms;
} Moment;

/* NULL if it is not open. */
OpenCall *open_call_find(const KeptTree *tree, CallName name);
OpenCall *open_call_add(KeptTree *tree, CallName name);
/* Whether it may change more than it names, and a scan will show that. */
bool open_call_is_scanned(const OpenCall *call);
/* Whether the moment ends the call: its result, or for want of one the end of its turn. */
bool open_call_ends(const OpenCall *call, const Moment *moment);

/* Gives the tree's sightings to its calls. `was_behind` is the index's state before they were made.
 */
void open_calls_take_sightings(KeptTree *tree, const Moment *moment, bool was_behind);

/* Turns the call's sightings into changes, with their lines counted and lost work marked, and notes
 * in the index which files are now the session's own. */
Changes open_call_account(KeptTree *tree, OpenCall *call);
/* The number in an entry's `owner`. */
uint32_t owner_of_session(Str session);
/* Whether a file is somebody's work that git does not hold, as far as the index knows. */
bool entry_is_unsaved(Str path, const IndexEntry *entry);

#endif
