#include "audit/bundle/seal_excerpt.h"

#include <inttypes.h>

#include "base/system/file.h"
#include "base/text/buf.h"
#include "ledger/anchored.h"
#include "ledger/reader.h"

enum { LINES_NEARBY = 24, WRITE_SIZE = 256 << 10 };

static bool *new_marks(Arena *arena, int64_t size)
{
    return arena_array(arena, (size_t)size + 1, sizeof(bool));
}

static void mark_seals(bool *marks, int64_t size, SealList seals)
{
    for (size_t i = 0; i < seals.count; i++)
        if (seals.items[i].seq <= size)
            marks[seals.items[i].seq] = true;
}

/* An act belongs to no session, and a fleet's check wants to see every line in some bundle. */
static void show_acts_before(Arena *arena, SealExcerpt *excerpt, const SealTable *seals,
                             const bool *own)
{
    bool *is_seal = new_marks(arena, excerpt->size);
    for (size_t i = 0; i < seals->sessions.entries.count; i++)
        mark_seals(is_seal, excerpt->size, *(SealList *)seals->sessions.entries.items[i].value);
    for (int64_t seq = 1; seq <= excerpt->size; seq++)
        for (int64_t act = seq - 1;
             own[seq] && act > 0 && !is_seal[act] && seq - act <= LINES_NEARBY; act--)
            excerpt->shown[act] = true;
}

/* Each run of hidden lines as the largest whole subtrees that fit in it. */
static Str prove_hidden(Arena *arena, const SealExcerpt *excerpt, const MerkleTree *tree)
{
    Buf proof = buf_new(arena);
    for (int64_t done = 0, end = 0; done < excerpt->size;) {
        for (end = end > done ? end : done; end < excerpt->size && !excerpt->shown[end + 1];)
            end++;
        int64_t count = 1;
        while (done % (2 * count) == 0 && done + 2 * count <= end)
            count *= 2;
        if (done < end)
            buf_format(&proof, "%" PRId64 " %" PRId64 " %s\n", done + 1, done + count,
                       digest_hex(merkle_subtree(tree, done, count)).text);
        done += count;
    }
    return buf_str(&proof);
}

SealExcerpt seal_excerpt(Arena *arena, const Home *home, const SealTable *seals, int64_t size,
                         const BundleRequest *request)
{
    SealExcerpt excerpt = {size, new_marks(arena, size), new_marks(arena, size), {0}};
    bool *own = new_marks(arena, size);
    for (size_t i = 0; i < request->sessions.count; i++)
        mark_seals(own, size, seal_table_find(seals, request->sessions.items[i].id));
    anchor_sizes_near(home, own, size, excerpt.anchors);
    show_acts_before(arena, &excerpt, seals, own);
    bool all = request->all_seals || size > seals->tree.size;
    for (int64_t seq = 1; seq <= size; seq++)
        excerpt.shown[seq] |= all || own[seq] || excerpt.anchors[seq] ||
                              seq > size - LINES_NEARBY ||
                              (request->seals_after && seq > request->seals_after);
    excerpt.proof = prove_hidden(arena, &excerpt, &seals->tree);
    return excerpt;
}

bool seal_excerpt_write(const SealExcerpt *excerpt, const Home *home, int fd, Error *error)
{
    Arena arena = {0};
    Buf out = buf_new(&arena);
    RecordReader reader;
    bool opened =
        reader_open(&reader, home_path(home, &arena, SEALS_FILE).ptr, 0, LINES_TO_END, error);
    bool written = true;
    for (Record record;
         opened && written && reader_next(&reader, &record) && record.seq <= excerpt->size;) {
        if (record.seq > 0 && excerpt->shown[record.seq])
            buf_format(&out, "%.*s,\"hash\":\"%.*s\"}\n", STR_ARG(record.head),
                       STR_ARG(record.hash));
        if (out.len >= WRITE_SIZE) {
            written = fd_write(fd, buf_str(&out));
            out.len = 0;
        }
    }
    written = opened && ((written && fd_write(fd, buf_str(&out))) ||
                         fail_errno(error, "cannot write the bundle"));
    if (opened)
        reader_close(&reader);
    arena_free(&arena);
    return written;
}
