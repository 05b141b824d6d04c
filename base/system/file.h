/* Files, folders and locks.
 *
 * Descriptors are close-on-exec. What we create is private to the user unless a mode is given. An
 * Error from here has the errno in `code`, so ENOENT can be told from real trouble. */
#ifndef BASE_SYSTEM_FILE_H
#define BASE_SYSTEM_FILE_H

#include <sys/stat.h>

#include "base/arena.h"
#include "base/error.h"

/* Opens a regular file for reading. A FIFO, device or folder is refused without blocking.
 * `status` may be NULL. Returns the descriptor, or -1. */
int file_open_regular(const char *path, struct stat *status, Error *error);
/* open() for a file of ours that is read and written by turns. It follows no link, never blocks,
 * and spares each read the write of an access time. The cause of a failure is in errno. */
int file_open_own(const char *path, int flags);
/* The whole of a regular file, NUL-terminated. More than `limit` bytes is EFBIG. */
bool file_read(Arena *arena, const char *path, size_t limit, Str *content, Error *error);
bool file_exists(const char *path);
int64_t file_modified_ms(const struct stat *status);

typedef enum {
    SYNC_NONE, /* a cache: a power cut may lose it */
    SYNC_DATA, /* on the disk */
    SYNC_FULL  /* past the drive's own cache too, where that is a separate step (macOS) */
} Durability;

/* Puts `content` at `path` in one step, by way of a temporary file beside it. */
bool file_replace(const char *path, Str content, mode_t mode, Durability durability, Error *error);
/* The same, but fails with EEXIST if the file is there. */
bool file_create(const char *path, Str content, mode_t mode, Durability durability, Error *error);

/* These leave the cause of a failure in errno, since the caller knows the file's name. */
bool fd_read_all(Arena *arena, int fd, size_t limit, Str *content);
bool fd_read_at(int fd, void *out, size_t count, int64_t offset);
bool fd_write(int fd, Str bytes);
bool fd_write_at(int fd, Str bytes, int64_t offset);
bool fd_sync(int fd, Durability durability);
/* Puts /dev/null, read-only, in place of a standard stream that is closed. Else a file of ours
 * could be opened as that stream, and have messages written into it. */
void fd_occupy_standard_streams(void);
/* Closes *fd unless it is -1, and sets it to -1. */
void fd_close(int *fd);

/* Takes the kernel's exclusive lock on a file, created if need be, trying for `wait_ms`. Returns
 * the descriptor whose closing releases it, or -1 (EWOULDBLOCK if it stayed taken). */
int file_lock(const char *path, int64_t wait_ms, Error *error);

/* Creates a folder and any missing parents, durably. */
bool folder_make(const char *path, mode_t mode, Error *error);
/* Makes the name of a new or renamed file durable. */
bool folder_sync_parent(const char *path, Error *error);
/* The names inside, sorted and NUL-terminated, without "." and "..". */
bool folder_list(Arena *arena, const char *path, StrList *names, Error *error);
bool folder_exists(const char *path);
/* The sizes of the files directly inside, added up. */
int64_t folder_bytes(const char *path);
/* Removes a file or a whole tree without following links. Absence is success. */
bool folder_remove(const char *path, Error *error);

#endif
