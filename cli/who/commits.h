/* Commits as git knows them, and whether what a call wrote is in one. */
#ifndef CLI_WHO_COMMITS_H
#define CLI_WHO_COMMITS_H

#include "base/system/repo.h"
#include "cli/views/story.h"

enum { MOST_COMMITS = 2000 };

typedef struct {
    Str path; /* relative to the worktree */
    BlobId before, after;
    bool is_read; /* the rest is filled in on first use */
    Digest new_digest;
    Map lines; /* those added and removed, each with its sign */
} CommitFile;

typedef struct {
    Str id, title;
    int64_t committed_ms;   /* 0 if git does not know it */
    LIST(CommitFile) files; /* none for a merge */
} GitCommit;

typedef struct {
    Arena *arena;
    Kept *kept;
    Repo repo;
    bool is_range;
    LIST(GitCommit) commits; /* the latest first */
} Commits;

/* Fills `commits` with the one that a revision such as HEAD~2 names, or those of a range. False if
 * git knows neither. */
bool commits_ask_git(Commits *commits, Str revision);
/* Whether the commit holds what `touch` wrote or deleted. That outlasts a squash, a rebase and a
 * cherry-pick, which give the same lines another id. */
bool commit_holds(Commits *commits, GitCommit *commit, const Touch *touch, Arena *scratch);

#endif
