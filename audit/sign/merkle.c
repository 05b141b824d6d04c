#include "audit/sign/merkle.h"

static Digest join(const Digest *left, const Digest *right)
{
    Str parts[] = {STR("\1"), digest_bytes(left), digest_bytes(right)};
    return sha256_parts(parts, COUNT_OF(parts));
}

void merkle_add(MerkleTree *tree, Arena *arena, Str leaf)
{
    Str parts[] = {STR("\0"), leaf};
    Digest node = sha256_parts(parts, COUNT_OF(parts));
    for (size_t height = 0;; height++) {
        *LIST_PUSH(arena, &tree->levels[height]) = node;
        size_t count = tree->levels[height].count;
        if (count % 2)
            break;
        node = join(&tree->levels[height].items[count - 2], &node);
    }
    tree->size++;
}

Digest merkle_root(const MerkleTree *tree, int64_t size)
{
    Digest root = sha256(STR(""));
    bool started = false;
    /* Each set bit of the size is one full subtree; they join from the smallest, on the right. */
    for (size_t height = 0; size >> height; height++) {
        if (!(size >> height & 1))
            continue;
        const Digest *subtree = &tree->levels[height].items[(size >> height) - 1];
        root = started ? join(subtree, &root) : *subtree;
        started = true;
    }
    return root;
}
