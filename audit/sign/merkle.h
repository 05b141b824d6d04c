/* The Merkle tree of RFC 6962. The zero value is an empty tree. */
#ifndef AUDIT_SIGN_MERKLE_H
#define AUDIT_SIGN_MERKLE_H

#include "base/hash.h"

typedef struct {
    int64_t size;
    LIST(Digest) levels[48]; /* levels[h] holds the root of each full subtree of 2^h leaves */
} MerkleTree;

void merkle_add(MerkleTree *tree, Arena *arena, Str leaf);
/* The root that the tree had at any earlier `size`, in logarithmic time. */
Digest merkle_root(const MerkleTree *tree, int64_t size);

#endif
