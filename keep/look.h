/* Reading the project's files without following a link or waiting on a FIFO. */
#ifndef KEEP_LOOK_H
#define KEEP_LOOK_H

#include "keep/version.h"

/* Reaches paths below a root, one folder at a time. It keeps the last folder open. */
typedef struct {
    Str root;
    int root_fd, fd;
    Buf folder; /* the one that `fd` is, relative to the root */
} Beneath;

/* `root` is NUL-terminated. */
Beneath beneath_open(Arena *arena, Str root);
/* The descriptor of the folder that holds `path`, which is relative; it is good until the next
 * call. It is -1, with the cause in errno, if a folder on the way is missing or is a link. With
 * `make`, missing ones are made. */
int beneath_parent(Beneath *beneath, Str path, bool make);
/* Opens a folder, but not a link to one, for the *at() calls. */
int beneath_enter(int parent, const char *name);
void beneath_close(Beneath *beneath);
/* Whether an errno from reaching a path means that nothing is there. */
bool look_means_absent(int cause);

int64_t look_modified_ns(const struct stat *status);
/* A number, never 0, that changes whenever the file does. */
uint64_t look_stamp(const struct stat *status);
/* Whether it changed so lately that it could change again and keep its stamp. */
bool look_is_racy(const struct stat *status);
/* What stands for the digest of a file that is not read. Renaming the file leaves it the same. */
Digest look_identity(const struct stat *status);

enum { LOOK_BUFFER_SIZE = 256 << 10 };

typedef struct {
    int64_t max_file;
    char *buffer; /* LOOK_BUFFER_SIZE bytes */

    struct stat status;
    FileVersion version; /* with CUSTODY_COPY if it was read, though no copy is made here */
    Str content;         /* in `buffer`, if it fits; `ptr` is NULL otherwise */
    int fd;              /* of a file that was read and did not fit, for look_close(); else -1 */
} Look;

Look look_new(Arena *arena, int64_t max_file);
/* Reads what is at `path`. A FIFO, socket or device counts as nothing. If `blob_size` is not 0,
 * the version's `blob` is the id of that size that git would give the content. */
void look_at(Look *look, Beneath *beneath, Str path, uint8_t blob_size);
void look_close(Look *look);

BlobId look_blob_id(Str content, uint8_t blob_size);

#endif
