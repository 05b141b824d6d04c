/* Putting files back: a plan is made, shown, and then carried out.
 *
 * Only the paths in the plan are touched, and never through a link. Each file arrives by a rename,
 * after what it replaces has been kept. So an undo that was killed can simply be run again. */
#ifndef KEEP_UNDO_H
#define KEEP_UNDO_H

#include "keep/change.h"
#include "keep/look.h"

#define UNDO_WRITER STR("undo")

typedef enum {
    STEP_READY,
    STEP_NEEDLESS, /* the path is as it should be */
    STEP_DONE,
    STEP_NOTED, /* a folder that is left as it is, which is no fault */
    STEP_LEFT,  /* `force` would overrule this */
    STEP_FAILED
} StepState;

typedef struct {
    Str path, repository;
    FileVersion target; /* what it was before the first change */
    FileVersion found;
    LIST(FileVersion) made; /* what each change left */
    Str doubt;              /* why the changes may not all be the chosen calls'; else empty */
    bool is_interrupted;    /* something else changed it between two of them */
    bool exists;            /* something is there, if only a FIFO */
    Digest identity;        /* look_identity(), which other links to the file do not disturb */
    StepState state;
    Str why; /* from STEP_NOTED on */
} UndoStep;

typedef struct {
    Kept *kept;
    bool force;
    LIST(UndoStep) steps; /* by path, once they are weighed */
    Map positions;
    Beneath beneath;
    Look look;
} Undo;

Undo undo_new(Kept *kept, bool force);
void undo_close(Undo *undo);
/* Add changes in the order in which they were made. */
void undo_add(Undo *undo, const Change *change, Str doubt);
/* Looks at the files, and gives each step its state. It writes nothing. */
void undo_weigh(Undo *undo);

/* Keeps what the ready steps will replace, and gives the changes that they will make. The caller
 * holds the lock named UNDO_WRITER, and records these before it goes on. */
Changes undo_prepare(Undo *undo);
/* Carries them out. Gives those that failed, in reverse, to correct the record. */
Changes undo_apply(Undo *undo);

#endif
