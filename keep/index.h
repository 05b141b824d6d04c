/* What was last seen of a folder's files, and the calls that are running in it.
 *
 * An index is one file in kept/cache/: a table sorted by path, which is mapped and so costs nothing
 * to open, and then a journal of batches. Each batch has a checksum and counts whole or not at all,
 * so a kill leaves the state of the last hook that finished. A long journal is folded into a new
 * table, which a rename puts in place. A file that cannot be read counts as empty, and the next
 * scan fills it again. */
#ifndef KEEP_INDEX_H
#define KEEP_INDEX_H

#include "keep/change.h"

#define INDEX_SUFFIX ".index"

enum {
    MARK_SAVED = 1,   /* git has this content in a commit, if perhaps through a filter */
    MARK_RACY = 2,    /* it may have changed again without a new stamp */
    MARK_TRACKED = 4, /* a folder with the name of build output, which git does not ignore */
    MARK_IGNORED = 8, /* one that git does ignore */
    MARK_NESTED = 16  /* what has saved it is a repository inside the tree */
};

typedef struct {
    uint64_t stamp; /* look_stamp(); for a folder, as of when all that it held was entered */
    FileVersion version;
    uint32_t owner; /* stands for the session that wrote all of it that git lacks; else 0 */
    uint32_t asked; /* stands for the HEAD at which it was known not to be saved; else 0 */
    uint32_t marks;
    uint32_t name; /* in the table: where its path is */
} IndexEntry;

typedef struct {
    Str path; /* relative to the root, and NUL-terminated */
    const IndexEntry *entry;
} IndexItem;

typedef LIST(IndexItem) IndexItems;

typedef struct {
    uint32_t complete; /* a scan has finished, so a path that is not here is new */
    uint32_t behind;   /* the latest scan did not finish, or is still to run */
    int64_t survey_ms; /* how long it takes to stat every file */
    /* What the last scan ran under: HEAD, the git folder, and the rules on what is left out. */
    uint32_t head, repository, rules, unused;
} IndexState;

/* A path that was found changed. */
typedef struct {
    Str path;
    IndexEntry before;
    FileVersion after;
    Doubt doubt;
} Sighting;

typedef LIST(Sighting) Sightings;

typedef struct {
    Str session, agent, id;
} CallName;

enum {
    CALL_UNBOUNDED = 1,  /* it may change paths that it does not name */
    CALL_PARTIAL = 2,    /* not all that it may change was seen beforehand */
    CALL_BACKGROUND = 4, /* it may go on after its result */
    CALL_EDITS = 8,      /* it quotes the text that it replaces */
    CALL_ANSWERED = 16,  /* its result has come */
    CALL_IDLE = 32,      /* its turn has ended */
    CALL_CLOSED = 64,
    CALL_BYSTANDER = 128, /* it runs in a folder around this worktree, and does not mention it */
    CALL_MOVES = 256      /* what it takes away from outside the project, it only moves */
};

typedef struct {
    CallName name;
    Str tool;
    int64_t seq, began_ms;
    uint32_t flags;
    StrList named;
    Sightings sightings; /* its changes so far, which are in no record yet */
    LIST(CallName) rivals;
    bool changed; /* set this, and index_save() stores the call */
} OpenCall;

typedef struct {
    Arena *arena;
    Str root, path;
    int lock, fd;
    IndexState state, stored_state;
    LIST(OpenCall *) calls;

    Str mapped, names;
    const IndexEntry *table;
    size_t table_count;
    Map journal; /* the entries that differ from the table; `number` is 1 until one is stored */
    int64_t folded_size, size;
} Index;

/* "1f3a…", the name of a root's index without its suffix. */
Str index_name(Arena *arena, Str root);
/* Takes the index's lock, waiting until the store's deadline. `root` may be empty if the index
 * exists. Close it even after a failure. */
bool index_open(Index *index, Kept *kept, Str name, Str root, Error *error);
/* Reads the file as it is now, into `arena` and without the lock. */
bool index_open_to_read(Index *index, Arena *arena, Str path);
/* `fold` writes a new table even if the journal is short. */
bool index_save(Index *index, bool fold, Error *error);
/* Lets go of the lock. What was read stays readable until index_close(). */
void index_unlock(Index *index);
void index_close(Index *index);

/* NULL if there is none. */
const IndexEntry *index_find(const Index *index, Str path);
/* An entry whose version is of nothing removes the path. */
void index_put(Index *index, Str path, IndexEntry entry);
/* `folder` and all below it, or everything if it is empty. A folder comes just before what it
 * holds.
 */
IndexItems index_list(const Index *index, Str folder);
/* The order of that list. */
int index_compare(Str a, Str b);
/* Whether `path` is inside `folder`, which may be empty for the root. */
bool index_is_below(Str path, Str folder);

#endif
