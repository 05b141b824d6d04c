/* A folder whose files are kept: a worktree, or "/" for the paths that calls name outside any.
 *
 * A scan has two steps. The survey makes one `stat` for each file and lists those that may differ
 * from the index; it reads no file, and needs no lock. Taking those in reads them, keeps what is
 * new and updates the index. Whatever turns out to have changed is added to `sightings`, which
 * keep/calls.h hands to the calls that are running.
 *
 * Paths here are relative to the root and NUL-terminated. */
#ifndef KEEP_TREE_H
#define KEEP_TREE_H

#include "keep/copies.h"
#include "keep/git.h"
#include "keep/index.h"

#define LOOSE_ROOT STR("/")
/* What `undo` writes first, and then renames. */
#define UNDO_TEMPORARY ".hooktally-undo"

/* The repository that some of the tree's files are in. */
typedef struct {
    Repo repo;     /* empty if there is none */
    size_t prefix; /* how much of an absolute path comes before the part that git knows it by */
    uint32_t head; /* stands for HEAD, and is never 0 */
    uint8_t blob_size;
    bool referable; /* its objects are in the root's git folder, and so outlive these files */
    Map files;      /* of GitFile, as far as git has been asked */
} Checkout;

typedef struct {
    Arena *arena;
    Kept *kept;
    Str name, root;
    Index index;
    Beneath beneath;
    Look look;
    Map checkouts;
    Sightings sightings;
} KeptTree;

/* `root` has its links followed. It may be empty, to open an index that exists by its name. Returns
 * NULL if the lock cannot be had before the store's deadline. */
KeptTree *tree_open(Kept *kept, Str name, Str root, Error *error);
/* Stores the index and lets go of its lock. */
bool tree_save(KeptTree *tree, Error *error);
/* NULL is allowed. */
void tree_close(KeptTree *tree);

static inline bool tree_is_loose(const KeptTree *tree)
{
    return tree->root.len == 1;
}
Str tree_absolute(const KeptTree *tree, Str path);
Str tree_relative(const KeptTree *tree, Str absolute);
/* The one around `path`. */
Checkout *tree_checkout(KeptTree *tree, Str path);
/* Whether a scan takes longer than a hook may wait. */
bool tree_is_slow(const KeptTree *tree);
/* The part of `keep.wait` that scanning may use. */
int64_t tree_budget_ms(const KeepSettings *settings);

typedef enum {
    SCAN_PLAIN = 0,
    SCAN_ASKS_GIT = 1, /* learn which unsaved files have been committed since */
    SCAN_CHECKS = 2,   /* see that each copy is still there, and try again where there is none */
} ScanOptions;

/* A path that may differ from its entry. */
typedef struct {
    Str path;
    int64_t size;
    bool is_touched; /* its stamp is not the entry's */
    bool rereads;    /* there is that or another reason to read it */
    bool is_news;    /* if it differs, that is a change and not a first sight of it */
    bool is_gone;
    bool asks_git;
    bool is_named;     /* by a call that is about to run or has run, so it is worth the wait */
    IndexEntry folder; /* what the survey found, if it is a folder */
} Suspect;

typedef struct {
    LIST(Suspect) suspects;
    bool finished;
    bool before_call;   /* git is asked about a named file if need be, for the gate's sake */
    bool distrusts_git; /* the git folder is another one, so nothing is known to be saved */
    IndexState state;   /* the index's, once all the suspects are taken in */
} Survey;

/* Both stop at the store's deadline. */
Survey tree_survey(KeptTree *tree, ScanOptions options);
bool tree_take_in(KeptTree *tree, const Survey *survey);
/* Takes in a survey of the whole tree. Returns whether the index is now up to date. */
bool tree_update(KeptTree *tree, const Survey *survey);

/* The same for one path, the folders above it and, if `deep`, all below it. */
void tree_survey_path(KeptTree *tree, Str path, bool deep, ScanOptions options, Survey *survey);
/* Makes sure that the content of a file that was just taken in is on the disk, whatever becomes of
 * the repository. */
void tree_secure(KeptTree *tree, Str path);
/* Holds each large file at or below `path` by a hard link. */
void tree_hold_large(KeptTree *tree, Str path);

#endif
