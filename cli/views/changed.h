/* The files that a session left different from how it found them.
 *
 * A file that was edited several times counts the lines of each edit. */
#ifndef CLI_VIEWS_CHANGED_H
#define CLI_VIEWS_CHANGED_H

#include "cli/views/story.h"

typedef enum { FILE_DELETED, FILE_MODIFIED, FILE_ADDED } FileFate;

typedef struct {
    Str path;
    FileFate fate;
    bool has_lines;         /* not for a binary file, or one that a call only named */
    int64_t added, removed; /* lines */
    bool discarded;         /* the user's work in it was lost, and has not been restored */
    int64_t times, seq;     /* how many calls changed it, and the last of them */
} ChangedFile;

typedef enum {
    BASIS_NAMED,   /* no files were kept: these are the paths that calls named */
    BASIS_PARTIAL, /* for some calls, only the paths that they named were looked at */
    BASIS_OBSERVED /* from `change` records, so what a script or a build wrote is here too */
} ChangeBasis;

typedef struct {
    LIST(ChangedFile) files; /* discarded work first, then deletions, then the largest changes */
    ChangeBasis basis;
    int64_t added, removed, discarded; /* totals: two of lines, and one of files */
} Changed;

bool changed_read(Arena *arena, const Summary *session, const Story *story, Changed *changed,
                  Error *error);
/* Adds the members `changed`, `changed_basis` and, where known, the totals. */
void changed_put(Buf *out, const Changed *changed);
/* "+12 -3" */
Str changed_lines(Arena *arena, int64_t added, int64_t removed);
const char *file_fate_name(FileFate fate);

#endif
