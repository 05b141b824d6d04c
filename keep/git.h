/* Asking git what it holds.
 *
 * A hook runs outside the host's sandbox, and a repository's settings can name programs. So only
 * plumbing that reads no file of the worktree is used, which leaves no filter to run; the monitor,
 * hooks and every transport are switched off; and git is not taken from a folder of the project.
 * Nothing is written to the repository.
 *
 * Git gets a little time even after the store's deadline. */
#ifndef KEEP_GIT_H
#define KEEP_GIT_H

#include "base/map.h"
#include "base/system/repo.h"
#include "keep/store.h"

typedef enum { GIT_ANSWERED, GIT_FAILED, GIT_LATE } GitAnswer;

/* `words` are split at spaces, and `paths`, which may be NULL, follow "--". */
GitAnswer git_ask(Arena *arena, const Repo *repo, const char *words, const StrList *paths,
                  Str input, const Kept *kept, Str *output);

/* What git has under one path. */
typedef struct {
    BlobId committed, staged;
    int64_t modified_ns, size; /* of the file when it was staged */
} GitFile;

/* These fill in a map from paths, relative to the worktree, to GitFile. They cover at least
 * `paths`, or everything if that is NULL. */
GitAnswer git_list_committed(const Repo *repo, const StrList *paths, const Kept *kept, Map *files);
GitAnswer git_list_staged(const Repo *repo, const StrList *paths, const Kept *kept, Map *files);

bool git_ignores(Arena *arena, const Repo *repo, Str path, const Kept *kept);
/* Adds to `held` the ids, in hex, of those of `ids` that the index, a stash or a recent commit
 * holds. */
GitAnswer git_list_held(const Repo *repo, const StrList *ids, const Kept *kept, Map *held);
/* Adds each blob that `git_dir` or a submodule's folder in it has: `value` is its content and
 * `number` its length. */
void git_fetch_blobs(Str git_dir, const StrList *ids, const Kept *kept, Map *blobs);

#endif
