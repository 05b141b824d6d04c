/* The Merkle tree of RFC 6962. The zero value is an empty tree. */
#ifndef AUDIT_SIGN_MERKLE_H
#define AUDIT_SIGN_MERKLE_H

#include "base/hash.h"

enum { MERKLE_LEVELS = 48 };

typedef struct {
    int64_t size;
    Digest root;
} MerkleRoot;

typedef struct {
    int64_t size;
    LIST(Digest) levels[MERKLE_LEVELS]; /* levels[h]: the root of each full subtree of 2^h leaves */

    /* An outline is built from a proof, which gives some subtrees by their roots alone. It keeps
     * only the last of each level, and knows its root only at the sizes that it passed through. */
    bool is_outline;
    LIST(MerkleRoot) roots;
} MerkleTree;

void merkle_add(MerkleTree *tree, Arena *arena, Str leaf);
/* To an outline. False unless `count` is a power of two that divides the tree's size. */
bool merkle_add_subtree(MerkleTree *tree, Arena *arena, int64_t count, Digest root);

bool merkle_knows(const MerkleTree *tree, int64_t size);
/* The root that the tree had at an earlier `size` that it knows, in logarithmic time. */
Digest merkle_root(const MerkleTree *tree, int64_t size);
/* The root over `count` leaves after the first `skipped`, as merkle_add_subtree() takes it. */
Digest merkle_subtree(const MerkleTree *tree, int64_t skipped, int64_t count);

#endif
