/* What a call did to one path, as `change` records hold it.
 *
 * To read a session's changes, take each record of KIND_CHANGE:
 *
 *     Kept *kept = kept_open(arena, home_folder);
 *     Changes changes = changes_read(arena, kept, record_body(record));
 *     ... change_kind(&changes.items[i]), change_texts(arena, kept, &changes.items[i], ...)
 *     kept_close(kept);
 *
 * The record's `of` is the `seq` of the call, and its head has the totals. One call may have
 * several records. A record whose `event` is "undo" is a person's, and has no call.
 *
 * A call's head has `keep`. It is "scan" if the whole project was compared, "named" if the call
 * could change only the paths that it names, and "partial" if it could change more but only
 * those were compared.
 *
 * Each item of the body's `files` and `folders` has `path`, `change`, `before`, `after`, the
 * lines `added` and `removed`, and `discarded`. `unsure` says that a "person" or an "overlap"
 * with another call may explain it. `path_sha256` names a kept copy of a path that redaction
 * altered. A version has `mode`, `size` and `sha256`. Unless it was copied, its `custody` is
 * "git" (with the `blob` in `git_dir`), "link", or the reason that it was not kept. */
#ifndef KEEP_CHANGE_H
#define KEEP_CHANGE_H

#include "keep/store.h"

/* How sure it is that the call made the change. */
typedef enum {
    DOUBT_NONE,
    DOUBT_OVERLAP, /* another call was running, and neither named the path */
    DOUBT_PERSON   /* it came between turns, while the call may still have been running */
} Doubt;

typedef struct {
    Str path; /* absolute and NUL-terminated */
    FileVersion before, after;
    int64_t added, removed; /* lines; both LINES_UNKNOWN if it is not text or was not compared */
    bool discarded;         /* `before` was work that is now lost, but for its kept copy */
    Doubt doubt;
    Str repository; /* the git folder behind a version with CUSTODY_GIT */
} Change;

typedef LIST(Change) Changes;

/* The files and links of a record's body. `kept` may be NULL, and a path that redaction altered is
 * then given as it was recorded. */
Changes changes_read(Arena *arena, Kept *kept, Json body);
/* The same with the folders that were made, removed or given another mode. */
Changes changes_read_with_folders(Arena *arena, Kept *kept, Json body);

/* Whether a file or link is there before or after it. Otherwise it is about a folder. */
bool change_is_of_file(const Change *change);
/* "added", "modified" or "deleted". A file that a folder replaced is deleted. */
Str change_kind(const Change *change);
/* Adds the change as an item of `files` or `folders`. `name` is the digest of a kept copy of the
 * path, for one that a record cannot hold as it is; else NULL. */
void change_write(Buf *out, const Change *change, const Digest *name);

/* Both versions' content, for diff_hunks(); empty where there was no file. It is not redacted, so
 * pass it through redact() before it is shown or sent. Fails if a version is no longer kept or is
 * larger than CHANGE_TEXT_LIMIT. */
enum { CHANGE_TEXT_LIMIT = 8 << 20 };
bool change_texts(Arena *arena, Kept *kept, const Change *change, Str *before, Str *after,
                  Error *error);
/* Says that change_texts() is about to be asked for each of these, so that git is run once. */
void changes_expect_texts(Kept *kept, const Changes *changes);

#endif
