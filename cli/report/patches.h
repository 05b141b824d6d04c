/* The diffs that the report shows: of kept copies, and of what an editing tool was asked to do.
 *
 * They are made here, from whole texts, so that shortening one for the page never hides what
 * changed. Kept copies are redacted first, and those of a file of secrets are not shown at all. */
#ifndef CLI_REPORT_PATCHES_H
#define CLI_REPORT_PATCHES_H

#include "keep/change.h"
#include "ledger/home.h"

typedef struct {
    Home *home;
    Kept *kept;   /* NULL for a session of another home, whose copies are not ours to read */
    size_t limit; /* bytes of one diff, or SIZE_MAX */
    int64_t room; /* for the diffs of kept copies; what is left of it */
} Patches;

/* Adds the member `files`, for the body of a `change` record. Each has `patch`, or `no_patch` to
 * say why not. */
void patches_put_files(Buf *out, Patches *patches, Json body);
/* For a call of Edit or MultiEdit, adds the member `edits`, each with a `patch`. */
void patches_put_edits(Buf *out, const Patches *patches, Str tool, Json input);

#endif
