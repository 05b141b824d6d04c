#include "keep/copies.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <unistd.h>
#ifdef __APPLE__
#include <sys/clonefile.h>
#elif defined(__linux__)
#include <linux/fs.h>
#include <sys/ioctl.h>
#endif

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "keep/trim.h"

enum { BLOCK_SIZE_ON_DISK = 4096, BULKY = 1 << 20, REST_BETWEEN_TRIMS = 20 };
#define MOST_LEFT_FREE INT64_C(1000000000)

int64_t space_of(int64_t size)
{
    return (size + BLOCK_SIZE_ON_DISK - 1) / BLOCK_SIZE_ON_DISK * BLOCK_SIZE_ON_DISK;
}

static int open_usage(Kept *kept, int flags)
{
    return file_open_own(kept_path(kept->arena, kept, "cache", STR("usage")).ptr, flags);
}

static KeptSpace usage_in(int fd)
{
    KeptSpace usage;
    bool is_sound = fd >= 0 && fd_read_at(fd, &usage, sizeof usage, 0) && usage.bytes >= 0 &&
                    usage.bytes < INT64_MAX / 2 && usage.trimmed_ms >= 0;
    return is_sound ? usage : (KeptSpace){0};
}

KeptSpace space_read(Kept *kept)
{
    int fd = open_usage(kept, O_RDONLY);
    KeptSpace usage = usage_in(fd);
    fd_close(&fd);
    return usage;
}

void space_write(Kept *kept, KeptSpace usage)
{
    int fd = open_usage(kept, O_WRONLY | O_CREAT);
    if (fd >= 0)
        fd_write_at(fd, (Str){(const char *)&usage, sizeof usage}, 0);
    fd_close(&fd);
    kept->grown = 0;
    kept->measured = false;
}

/* Two hooks may add at the same moment, and one's share is then lost until the next trim. */
void copies_settle(Kept *kept)
{
    int fd = kept->grown ? open_usage(kept, O_RDWR | O_CREAT) : -1;
    if (fd < 0)
        return;
    KeptSpace usage = usage_in(fd);
    usage.bytes += kept->grown;
    fd_write_at(fd, (Str){(const char *)&usage, sizeof usage}, 0);
    close(fd);
    kept->grown = 0;
}

int64_t space_limit(Kept *kept, int64_t used)
{
    struct statvfs disk;
    if (statvfs(kept->folder.ptr, &disk) != 0 || disk.f_blocks == 0)
        return kept->settings.max_size;
    int64_t left_free = (int64_t)(disk.f_blocks / 20 * disk.f_frsize);
    int64_t possible = used + (int64_t)((uint64_t)disk.f_bavail * disk.f_frsize) -
                       (left_free < MOST_LEFT_FREE ? left_free : MOST_LEFT_FREE);
    if (possible > kept->settings.max_size)
        return kept->settings.max_size;
    return possible > 0 ? possible : 0;
}

static bool fits(Kept *kept, int64_t needed)
{
    if (!kept->measured) {
        int64_t used = space_read(kept).bytes + kept->grown;
        kept->room = space_limit(kept, used) - used;
        kept->measured = true;
    }
    return needed <= kept->room;
}

/* Bulky files leave a tenth of the store, so that a folder of data cannot crowd out the sources. */
bool copies_have_room(Kept *kept, int64_t size)
{
    int64_t needed = space_of(size) + (size > BULKY ? kept->settings.max_size / 10 : 0);
    if (fits(kept, needed) || kept->trimmed || needed > kept->settings.max_size)
        return fits(kept, needed);
    kept->trimmed = true;
    KeptSpace usage = space_read(kept);
    if ((kept->opened_ms - usage.trimmed_ms) / REST_BETWEEN_TRIMS >= usage.trim_took_ms ||
        usage.trim_took_ms < REST_BETWEEN_TRIMS)
        kept->trimmed = trim_store(kept, needed, false).copies == 0;
    return fits(kept, needed);
}

/* A file that changes between being read and being copied must not get the old digest. */
static bool copy_stream(const Look *look, int fd)
{
    Hasher hasher;
    hasher_start(&hasher);
    Str piece = {look->buffer, 0};
    for (int64_t done = 0; done < look->version.size; done += (int64_t)piece.len) {
        int64_t left = look->version.size - done;
        piece.len = left < LOOK_BUFFER_SIZE ? (size_t)left : LOOK_BUFFER_SIZE;
        if (!fd_read_at(look->fd, look->buffer, piece.len, done) || !fd_write(fd, piece))
            return false;
        hasher_add(&hasher, piece);
    }
    errno = EAGAIN;
    return digest_eq(hasher_finish(&hasher), look->version.digest);
}

static int create(const char *path)
{
    return file_open_own(path, O_WRONLY | O_CREAT | O_TRUNC);
}

/* Shares the file's blocks, on a file system that can. */
static bool clone_to(const Look *look, const char *path)
{
    bool cloned = false;
#ifdef __APPLE__
    unlink(path);
    cloned = fclonefileat(look->fd, AT_FDCWD, path, 0) == 0 && chmod(path, 0600) == 0 &&
             utimensat(AT_FDCWD, path, NULL, 0) == 0;
#elif defined(FICLONE)
    int fd = create(path);
    cloned = fd >= 0 && ioctl(fd, FICLONE, look->fd) == 0;
    fd_close(&fd);
#endif
    struct stat status;
    return cloned && fstat(look->fd, &status) == 0 &&
           look_stamp(&status) == look_stamp(&look->status);
}

static bool write_copy(const Look *look, const char *path)
{
    if (!look->content.ptr && clone_to(look, path))
        return true;
    int fd = create(path);
    if (fd < 0 && errno == ENOENT) {
        Arena scratch = {0};
        if (folder_make(arena_cstr(&scratch, path_parent(str_from(path))), 0700, NULL))
            fd = create(path);
        arena_free(&scratch);
    }
    bool written =
        fd >= 0 && (look->content.ptr ? fd_write(fd, look->content) : copy_stream(look, fd));
    fd_close(&fd);
    return written;
}

static const char *copy_of(Kept *kept, const FileVersion *version)
{
    return kept_path_of(kept->arena, kept, "copies", version->digest).ptr;
}

Custody copies_add(Kept *kept, const Look *look, Str writer)
{
    int64_t size = look->version.size;
    const char *path = copy_of(kept, &look->version);
    struct stat status;
    if (size == 0 || (lstat(path, &status) == 0 && status.st_size == size &&
                      utimensat(AT_FDCWD, path, NULL, 0) == 0))
        return CUSTODY_COPY;
    if (!copies_have_room(kept, size))
        return UNKEPT_NO_ROOM;
    const char *temporary = kept_path(kept->arena, kept, "copies", writer).ptr;
    if (!write_copy(look, temporary) || rename(temporary, path) != 0) {
        Custody cause = errno == ENOSPC || errno == EDQUOT ? UNKEPT_NO_ROOM : UNKEPT_FAILED;
        unlink(temporary);
        return cause;
    }
    kept->room -= space_of(size);
    kept->grown += space_of(size);
    return CUSTODY_COPY;
}

bool copies_add_text(Kept *kept, Str text, Str writer)
{
    Look look = {.content = text, .version = {.size = (int64_t)text.len, .digest = sha256(text)}};
    return copies_add(kept, &look, writer) == CUSTODY_COPY;
}

bool copies_hold(Kept *kept, Beneath *beneath, Str path, const FileVersion *version)
{
    const char *link = kept_path_of(kept->arena, kept, "held", version->digest).ptr;
    int parent = beneath_parent(beneath, path, false);
    FileVersion held = *version;
    held.custody = CUSTODY_LINK;
    return parent >= 0 &&
           folder_make(kept_path(kept->arena, kept, "held", STR("")).ptr, 0700, NULL) &&
           (linkat(parent, path_name(path).ptr, AT_FDCWD, link, 0) == 0 || errno == EEXIST) &&
           kept_holds(kept, STR(""), &held);
}

/* A journalling file system commits the new name along with the data. */
bool copies_sync(Kept *kept, const FileVersion *version)
{
    if (version->size == 0)
        return true;
    int fd = file_open_own(copy_of(kept, version), O_RDONLY);
    struct stat status;
    bool synced = fd >= 0 && fstat(fd, &status) == 0 && status.st_size == version->size &&
                  fd_sync(fd, SYNC_DATA);
    fd_close(&fd);
    return synced;
}

static bool may_have_copy(const FileVersion *version)
{
    return version_has_content(version) && version->size && version->custody <= CUSTODY_GIT;
}

void copies_touch(Kept *kept, const FileVersion *version)
{
    if (may_have_copy(version))
        utimensat(AT_FDCWD, copy_of(kept, version), NULL, 0);
}

void copies_mark_work(Kept *kept, const FileVersion *version)
{
    if (may_have_copy(version))
        chmod(copy_of(kept, version), 0600 | COPY_IS_WORK);
}

bool copies_are_work(Kept *kept, const FileVersion *version)
{
    struct stat status;
    return may_have_copy(version) && lstat(copy_of(kept, version), &status) == 0 &&
           status.st_mode & COPY_IS_WORK;
}
