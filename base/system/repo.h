/* The git repository around a folder, read from its files: starting git would cost more than a
 * whole hook. Whatever cannot be read is empty. */
#ifndef BASE_SYSTEM_REPO_H
#define BASE_SYSTEM_REPO_H

#include "base/arena.h"

typedef struct {
    Str worktree;   /* the checkout that holds the folder; empty outside any */
    Str project;    /* the main checkout, which all of a repository's worktrees share */
    Str git_dir;    /* this worktree's */
    Str common_dir; /* shared by all worktrees */
} Repo;

Repo repo_find(Arena *arena, Str folder);
/* Empty when HEAD is detached. */
Str repo_branch(Arena *arena, const Repo *repo);
/* The commit that HEAD names. */
Str repo_head(Arena *arena, const Repo *repo);
/* The URL of "origin", or of the first remote. */
Str repo_remote(Arena *arena, const Repo *repo);
/* Every linked worktree, the main checkout left out. */
StrList repo_worktrees(Arena *arena, const Repo *repo);

#endif
