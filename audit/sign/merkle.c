#include "audit/sign/merkle.h"

#include <stdlib.h>

static Digest join(const Digest *left, const Digest *right)
{
    Str parts[] = {STR("\1"), digest_bytes(left), digest_bytes(right)};
    return sha256_parts(parts, COUNT_OF(parts));
}

static size_t height_of(int64_t count)
{
    size_t height = 0;
    while (count >>= 1)
        height++;
    return height;
}

/* The last full subtree of that height within the first `size` leaves. */
static const Digest *last_subtree(const MerkleTree *tree, size_t height, int64_t size)
{
    return &tree->levels[height].items[tree->is_outline ? 0 : (size >> height) - 1];
}

static Digest fold(const MerkleTree *tree, int64_t size)
{
    Digest root = sha256(STR(""));
    bool started = false;
    /* Each set bit of the size is one full subtree; they join from the smallest, on the right. */
    for (size_t height = 0; size >> height; height++) {
        if (!(size >> height & 1))
            continue;
        const Digest *subtree = last_subtree(tree, height, size);
        root = started ? join(subtree, &root) : *subtree;
        started = true;
    }
    return root;
}

static void add_node(MerkleTree *tree, Arena *arena, int64_t count, Digest node)
{
    for (size_t height = height_of(count);; height++) {
        bool has_sibling = tree->size >> height & 1;
        Digest parent = has_sibling ? join(last_subtree(tree, height, tree->size), &node) : node;
        if (tree->is_outline)
            tree->levels[height].count = 0;
        *LIST_PUSH(arena, &tree->levels[height]) = node;
        if (!has_sibling)
            break;
        node = parent;
    }
    tree->size += count;
    if (tree->is_outline)
        *LIST_PUSH(arena, &tree->roots) = (MerkleRoot){tree->size, fold(tree, tree->size)};
}

void merkle_add(MerkleTree *tree, Arena *arena, Str leaf)
{
    Str parts[] = {STR("\0"), leaf};
    add_node(tree, arena, 1, sha256_parts(parts, COUNT_OF(parts)));
}

bool merkle_add_subtree(MerkleTree *tree, Arena *arena, int64_t count, Digest root)
{
    /* Half of the levels' reach is left for leaves, which no file could hold enough of. */
    int64_t room = ((int64_t)1 << (MERKLE_LEVELS - 1)) - tree->size;
    if (count < 1 || count > room || (count & (count - 1)) || tree->size % count)
        return false;
    add_node(tree, arena, count, root);
    return true;
}

static int compare_sizes(const void *first, const void *second)
{
    int64_t a = ((const MerkleRoot *)first)->size, b = ((const MerkleRoot *)second)->size;
    return (a > b) - (a < b);
}

static const MerkleRoot *find_root(const MerkleTree *tree, int64_t size)
{
    return tree->roots.count ? bsearch(&(MerkleRoot){.size = size}, tree->roots.items,
                                       tree->roots.count, sizeof(MerkleRoot), compare_sizes)
                             : NULL;
}

bool merkle_knows(const MerkleTree *tree, int64_t size)
{
    return size <= tree->size && (!tree->is_outline || size == 0 || find_root(tree, size));
}

Digest merkle_root(const MerkleTree *tree, int64_t size)
{
    const MerkleRoot *known = find_root(tree, size);
    return known ? known->root : fold(tree, tree->is_outline ? 0 : size);
}

Digest merkle_subtree(const MerkleTree *tree, int64_t skipped, int64_t count)
{
    return *last_subtree(tree, height_of(count), skipped + count);
}
