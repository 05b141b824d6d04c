/* What a git command that discards changes would lose, in a tree that has just been scanned. */
#ifndef KEEP_STAKE_H
#define KEEP_STAKE_H

#include "keep/tree.h"

typedef enum { STAKE_TRACKED, STAKE_UNTRACKED, STAKE_WITH_IGNORED, STAKE_ONLY_IGNORED } StakeKind;

typedef struct {
    Map files;     /* their paths are the keys */
    bool all_kept; /* start with true */
} Stake;

/* Adds the files of this kind below the paths in `scope`, or anywhere if it is empty. False if git
 * does not say. */
bool stake_add(KeptTree *tree, StakeKind kind, const StrList *scope, Stake *stake);
/* Whether each of the files has its copy on the disk. */
bool stake_secure(KeptTree *tree, const Stake *stake);

#endif
