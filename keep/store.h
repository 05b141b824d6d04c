/* The store of kept copies: `kept/` in the home, shared by all worktrees.
 *
 *     copies/SHA256   content, as it was. Its time says when it was last of use.
 *     held/DIGEST     a hard link to a file too large to copy, which a call named for deleting
 *     cache/          an index for each worktree (keep/index.h), and the store's size
 *
 * Nothing here is redacted. Whatever is read is checked against its digest. */
#ifndef KEEP_STORE_H
#define KEEP_STORE_H

#include "base/map.h"
#include "keep/settings.h"
#include "keep/version.h"

#define KEPT_FOLDER "kept"

typedef struct {
    Str repository;
    BlobId blob;
    int64_t size;
} ExpectedBlob;

typedef struct {
    Arena *arena;
    Str home, folder;
    KeepSettings settings; /* the defaults, until the caller sets them */
    StrList projects;      /* folders that an agent can write to, so git is not taken from them */
    int64_t opened_ms;
    int64_t deadline_ms; /* on the steady clock; 0 for none */

    LIST(ExpectedBlob) expected;
    size_t fetched; /* how many of those git has been asked for */
    Map blobs;      /* the latest of them */
    Arena blob_memory;

    bool measured, trimmed;
    int64_t room, grown; /* bytes that may still be added, and that have been */
} Kept;

/* Touches nothing. `home` is the folder of hooktally's home. */
Kept *kept_open(Arena *arena, Str home);
/* Frees what git gave it. It may still be used, and closed again. */
void kept_close(Kept *kept);
bool kept_is_late(const Kept *kept);
/* A path inside the store. */
Str kept_path(Arena *arena, const Kept *kept, const char *folder, Str name);
Str kept_path_of(Arena *arena, const Kept *kept, const char *folder, Digest digest);

/* Reading. `repository` is the git folder behind a version with CUSTODY_GIT. */

/* Whether the version can still be had, as far as that shows without reading it. */
bool kept_holds(Kept *kept, Str repository, const FileVersion *version);
bool kept_read(Arena *arena, Kept *kept, Str repository, const FileVersion *version, Str *content,
               Error *error);
bool kept_read_copy(Arena *arena, Kept *kept, Digest digest, size_t limit, Str *content,
                    Error *error);
/* The content of a blob that was committed, unchecked. */
bool kept_read_blob(Arena *arena, Kept *kept, Str repository, const BlobId *blob, Str *content);
/* Says that it is about to be read, so that one run of git can fetch many. */
void kept_expect(Kept *kept, Str repository, const FileVersion *version);
void kept_expect_blob(Kept *kept, Str repository, const BlobId *blob, int64_t size);

#endif
