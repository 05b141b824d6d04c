#include "base/system/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/system/clock.h"
#include "base/text/buf.h"

int file_open_regular(const char *path, struct stat *status, Error *error)
{
    struct stat own;
    status = status ? status : &own;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0 || fstat(fd, status) != 0)
        error_set_errno(error, "cannot open %s", path);
    else if (!S_ISREG(status->st_mode))
        error_set(error, "%s is not a regular file", path);
    else
        return fd;
    fd_close(&fd);
    return -1;
}

int file_open_own(const char *path, int flags)
{
    flags |= O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW;
#ifdef O_NOATIME
    int fd = open(path, flags | O_NOATIME, 0600);
    if (fd >= 0 || errno != EPERM) /* only the owner may ask for it */
        return fd;
#endif
    return open(path, flags, 0600);
}

/* Whether a failed read or write is worth another try. We may be handed a non-blocking stream. */
static bool becomes_ready(int fd, short event)
{
    return errno == EINTR || (errno == EAGAIN && poll(&(struct pollfd){fd, event, 0}, 1, -1) != 0);
}

static bool read_to_end(Buf *content, int fd, size_t limit)
{
    for (;;) {
        char *end = buf_reserve(content, 1);
        ssize_t count = read(fd, end, content->capacity - content->len - 1);
        if (count == 0)
            return true;
        if (count < 0 && !becomes_ready(fd, POLLIN))
            return false;
        content->len += count > 0 ? (size_t)count : 0;
        if (content->len > limit) {
            errno = EFBIG;
            return false;
        }
    }
}

bool fd_read_all(Arena *arena, int fd, size_t limit, Str *content)
{
    Buf text = buf_new(arena);
    buf_reserve(&text, 2047);
    bool complete = read_to_end(&text, fd, limit);
    *content = buf_str(&text);
    return complete;
}

bool file_read(Arena *arena, const char *path, size_t limit, Str *content, Error *error)
{
    struct stat status;
    *content = STR("");
    int fd = file_open_regular(path, &status, error);
    if (fd < 0)
        return false;
    Buf text = buf_new(arena);
    bool fits = (uint64_t)status.st_size <= limit;
    if (fits)
        buf_reserve(&text, (size_t)status.st_size + 1);
    errno = EFBIG;
    bool complete = fits && read_to_end(&text, fd, limit);
    if (complete)
        *content = buf_str(&text);
    else if (errno == EFBIG)
        error_set_errno(error, "cannot read %s (the limit is %zu bytes)", path, limit);
    else
        error_set_errno(error, "cannot read %s", path);
    close(fd);
    return complete;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

int64_t file_modified_ms(const struct stat *status)
{
#ifdef __APPLE__
    struct timespec modified = status->st_mtimespec;
#else
    struct timespec modified = status->st_mtim;
#endif
    return modified.tv_sec * SECOND_MS + modified.tv_nsec / 1000000;
}

bool fd_read_at(int fd, void *out, size_t count, int64_t offset)
{
    for (size_t done = 0; done < count;) {
        ssize_t got = pread(fd, (char *)out + done, count - done, offset + (int64_t)done);
        if (got == 0)
            errno = EIO;
        if (got <= 0 && errno != EINTR)
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

bool fd_write(int fd, Str bytes)
{
    while (bytes.len) {
        ssize_t count = write(fd, bytes.ptr, bytes.len);
        if (count < 0 && !becomes_ready(fd, POLLOUT))
            return false;
        bytes = str_skip(bytes, count > 0 ? (size_t)count : 0);
    }
    return true;
}

bool fd_write_at(int fd, Str bytes, int64_t offset)
{
    for (size_t done = 0; done < bytes.len;) {
        ssize_t count = pwrite(fd, bytes.ptr + done, bytes.len - done, offset + (int64_t)done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool fd_sync(int fd, Durability durability)
{
    if (durability == SYNC_NONE)
        return true;
#ifdef __APPLE__
    /* Some file systems lack F_FULLFSYNC; any other failure must not be retried. */
    if (durability == SYNC_FULL && fcntl(fd, F_FULLFSYNC) == 0)
        return true;
    return (durability != SYNC_FULL || errno == ENOTSUP || errno == EINVAL) && fsync(fd) == 0;
#else
    return fdatasync(fd) == 0;
#endif
}

void fd_occupy_standard_streams(void)
{
    struct pollfd streams[] = {{.fd = STDIN_FILENO}, {.fd = STDOUT_FILENO}, {.fd = STDERR_FILENO}};
    poll(streams, COUNT_OF(streams), 0);
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        if (streams[i].revents & POLLNVAL)
            open("/dev/null", O_RDONLY);
}

void fd_close(int *fd)
{
    int cause = errno;
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
    errno = cause;
}

static bool write_new(const char *path, Str content, mode_t mode, Durability durability)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC | O_NOFOLLOW, mode);
    bool written =
        fd >= 0 && fchmod(fd, mode) == 0 && fd_write(fd, content) && fd_sync(fd, durability);
    fd_close(&fd);
    return written;
}

/* `publish` is rename() to replace, or link() to insist on a new name. */
static bool write_then(int (*publish)(const char *, const char *), const char *path, Str content,
                       mode_t mode, Durability durability, Error *error)
{
    uint32_t unique = 0;
    random_bytes(&unique, sizeof unique);
    char temporary[PATH_MAX];
    errno = ENAMETOOLONG;
    if (snprintf(temporary, sizeof temporary, "%s.%08x.tmp", path, unique) >= PATH_MAX)
        return fail_errno(error, "cannot write %s", path);
    bool published = write_new(temporary, content, mode, durability) && !publish(temporary, path);
    if (!published)
        error_set_errno(error, "cannot write %s", path);
    unlink(temporary);
    return published && (durability == SYNC_NONE || folder_sync_parent(path, error));
}

bool file_replace(const char *path, Str content, mode_t mode, Durability durability, Error *error)
{
    return write_then(rename, path, content, mode, durability, error);
}

bool file_create(const char *path, Str content, mode_t mode, Durability durability, Error *error)
{
    return write_then(link, path, content, mode, durability, error);
}

/* Backs off at first, then polls ever more often the longer it has waited, so that under load the
 * oldest waiter is the likeliest to win and none starves. */
static int64_t pause_after_us(int64_t waited_ms, int64_t last_us)
{
    int64_t longest_us = 150 + 400000 / (100 + waited_ms);
    return last_us * 2 < longest_us ? last_us * 2 : longest_us;
}

static bool poll_lock(int fd, int64_t wait_ms)
{
    int64_t started_ms = 0;
    for (int64_t pause_us = 50; flock(fd, LOCK_EX | LOCK_NB) != 0;) {
        if (errno != EWOULDBLOCK && errno != EINTR)
            return false;
        int64_t now_ms = clock_steady_ms();
        started_ms = started_ms ? started_ms : now_ms;
        if (now_ms - started_ms >= wait_ms)
            return false;
        pause_us = pause_after_us(now_ms - started_ms, pause_us);
        clock_sleep_us(pause_us);
    }
    return true;
}

int file_lock(const char *path, int64_t wait_ms, Error *error)
{
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW, 0600);
    if (fd >= 0 && poll_lock(fd, wait_ms))
        return fd;
    int cause = errno;
    error_set_errno(error, "cannot lock %s", path);
    if (error && cause == EWOULDBLOCK) {
        error_set(error, "another process is holding %s", path);
        error->code = cause;
    }
    fd_close(&fd);
    return -1;
}
