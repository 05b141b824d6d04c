/* As in base/hash.c, the low-level calls spare a hook EVP's start-up. */
#define OPENSSL_SUPPRESS_DEPRECATED

#include "keep/look.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/system/file.h"
#include "base/system/path.h"
#include "base/text/diff.h"

#ifdef O_PATH /* which needs no permission to list the folder */
#define OPEN_FOLDER (O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)
#else
#define OPEN_FOLDER (O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)
#endif

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

#define SECOND_NS INT64_C(1000000000)
/* Linux stamps files from a clock that ticks every 10 ms at worst, and FAT every two seconds. */
#define FINE_TICK_NS (SECOND_NS / 50)
#define COARSE_TICK_NS (3 * SECOND_NS)

Beneath beneath_open(Arena *arena, Str root)
{
    return (Beneath){.root = root, .root_fd = -1, .fd = -1, .folder = buf_new(arena)};
}

int beneath_enter(int parent, const char *name)
{
    return openat(parent, name, OPEN_FOLDER);
}

static int enter(int parent, Str name, bool make)
{
    char text[NAME_MAX * 4];
    errno = EINVAL;
    if (name.len == 0 || name.len >= sizeof text || str_is(name, ".."))
        return -1;
    memcpy(text, name.ptr, name.len);
    text[name.len] = '\0';
    int fd = beneath_enter(parent, text);
    if (fd < 0 && errno == ENOENT && make && mkdirat(parent, text, 0777) == 0)
        fd = beneath_enter(parent, text);
    return fd;
}

int beneath_parent(Beneath *beneath, Str path, bool make)
{
    if (beneath->root_fd < 0 && (beneath->root_fd = open(beneath->root.ptr, OPEN_FOLDER)) < 0)
        return -1;
    if (!str_has_char(path, '/'))
        return beneath->root_fd;
    Str folder = path_parent(path), rest = folder;
    if (beneath->fd >= 0 && str_eq(folder, buf_str(&beneath->folder)))
        return beneath->fd;
    fd_close(&beneath->fd);
    for (Str name; str_next(&rest, '/', &name);) {
        int inner = enter(beneath->fd < 0 ? beneath->root_fd : beneath->fd, name, make);
        fd_close(&beneath->fd);
        if ((beneath->fd = inner) < 0)
            return -1;
    }
    beneath->folder.len = 0;
    buf_add(&beneath->folder, folder);
    return beneath->fd;
}

void beneath_close(Beneath *beneath)
{
    fd_close(&beneath->fd);
    fd_close(&beneath->root_fd);
}

bool look_means_absent(int cause)
{
    return cause == ENOENT || cause == ENOTDIR || cause == ELOOP || cause == ENAMETOOLONG;
}

static int64_t in_ns(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * SECOND_NS + (uint64_t)time.tv_nsec);
}

int64_t look_modified_ns(const struct stat *status)
{
    return in_ns(status->st_mtim);
}

uint64_t look_stamp(const struct stat *status)
{
    uint64_t parts[] = {status->st_ino, status->st_mode, (uint64_t)status->st_size,
                        (uint64_t)in_ns(status->st_mtim), (uint64_t)in_ns(status->st_ctim)};
    uint64_t stamp = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        stamp = (stamp ^ parts[i]) * UINT64_C(0x9e3779b97f4a7c15);
        stamp ^= stamp >> 29;
    }
    return stamp ? stamp : 1;
}

/* The wall clock is read directly, since it must be the one that stamps files. */
bool look_is_racy(const struct stat *status)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    bool is_coarse = status->st_ctim.tv_nsec % (SECOND_NS / 100) == 0;
    return in_ns(status->st_ctim) > in_ns(now) - (is_coarse ? COARSE_TICK_NS : FINE_TICK_NS);
}

Digest look_identity(const struct stat *status)
{
    int64_t parts[] = {(int64_t)status->st_ino, status->st_size, in_ns(status->st_mtim)};
    return sha256_parts((Str[]){STR("unread "), {(const char *)parts, sizeof parts}}, 2);
}

/* SHA-1 only names content to git. What is restored is checked by SHA-256. */
typedef struct {
    uint8_t size;
    SHA_CTX sha1;
    Hasher sha256;
} BlobHasher;

static void blob_add(BlobHasher *hasher, Str bytes)
{
    if (hasher->size == SHA_DIGEST_LENGTH)
        SHA1_Update(&hasher->sha1, bytes.ptr, bytes.len);
    else if (hasher->size)
        hasher_add(&hasher->sha256, bytes);
}

static BlobHasher blob_start(uint8_t size, int64_t length)
{
    BlobHasher hasher = {.size = size};
    char header[32];
    if (!size)
        return hasher;
    SHA1_Init(&hasher.sha1);
    hasher_start(&hasher.sha256);
    blob_add(&hasher, (Str){header, (size_t)sprintf(header, "blob %lld", (long long)length) + 1});
    return hasher;
}

static BlobId blob_finish(BlobHasher *hasher)
{
    BlobId id = {.size = hasher->size};
    if (hasher->size == SHA_DIGEST_LENGTH)
        SHA1_Final(id.bytes, &hasher->sha1);
    else if (hasher->size)
        memcpy(id.bytes, hasher_finish(&hasher->sha256).bytes, DIGEST_SIZE);
    return id;
}

BlobId look_blob_id(Str content, uint8_t blob_size)
{
    BlobHasher hasher = blob_start(blob_size, (int64_t)content.len);
    blob_add(&hasher, content);
    return blob_finish(&hasher);
}

static int32_t count_line_feeds(Str text)
{
    int32_t count = 0;
    for (size_t at; (at = str_find_char(text, '\n')) != STR_NOT_FOUND; count++)
        text = str_skip(text, at + 1);
    return count;
}

/* A file that grows meanwhile is read as far as it reached at first. */
static bool read_file(Look *look, uint8_t blob_size)
{
    FileVersion *version = &look->version;
    BlobHasher blob = blob_start(blob_size, version->size);
    Hasher hasher;
    hasher_start(&hasher);
    Str piece = {look->buffer, 0};
    version->lines = 0;
    for (int64_t done = 0; done < version->size; done += (int64_t)piece.len) {
        int64_t left = version->size - done;
        piece.len = left < LOOK_BUFFER_SIZE ? (size_t)left : LOOK_BUFFER_SIZE;
        if (!fd_read_at(look->fd, look->buffer, piece.len, done))
            return false;
        hasher_add(&hasher, piece);
        blob_add(&blob, piece);
        if (done == 0 && (diff_is_binary(piece) || version->size > INT32_MAX))
            version->lines = LINES_UNKNOWN;
        if (version->lines != LINES_UNKNOWN)
            version->lines += count_line_feeds(piece);
    }
    if (version->lines != LINES_UNKNOWN && piece.len && !str_ends(piece, STR("\n")))
        version->lines++;
    version->digest = hasher_finish(&hasher);
    version->blob = blob_finish(&blob);
    if (version->size <= LOOK_BUFFER_SIZE)
        look->content = piece;
    return true;
}

static void describe(Look *look)
{
    mode_t mode = look->status.st_mode;
    look->version = (FileVersion){0};
    if (S_ISREG(mode) || S_ISLNK(mode) || S_ISDIR(mode))
        look->version = (FileVersion){.mode = S_ISLNK(mode) ? S_IFLNK : (uint16_t)mode,
                                      .size = S_ISDIR(mode) ? 0 : look->status.st_size,
                                      .lines = LINES_UNKNOWN};
}

static Custody look_at_file(Look *look, int parent, const char *name, uint8_t blob_size)
{
    if (look->status.st_size > look->max_file)
        return UNKEPT_LARGE;
    look->fd = openat(parent, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    struct stat opened;
    if (look->fd < 0 || fstat(look->fd, &opened) != 0 || !S_ISREG(opened.st_mode))
        return UNKEPT_UNREADABLE;
    look->status = opened;
    describe(look);
    if (opened.st_size > look->max_file)
        return UNKEPT_LARGE;
    return read_file(look, blob_size) ? CUSTODY_COPY : UNKEPT_UNREADABLE;
}

static Custody look_at_link(Look *look, int parent, const char *name, uint8_t blob_size)
{
    ssize_t length = readlinkat(parent, name, look->buffer, LOOK_BUFFER_SIZE);
    if (length < 0)
        return UNKEPT_UNREADABLE;
    look->content = (Str){look->buffer, (size_t)length};
    look->version.size = length;
    look->version.digest = sha256(look->content);
    look->version.blob = look_blob_id(look->content, blob_size);
    return CUSTODY_COPY;
}

/* Grown rather than allocated, so that the pages that are never used are never touched. */
Look look_new(Arena *arena, int64_t max_file)
{
    return (Look){
        .max_file = max_file, .buffer = arena_grow(arena, NULL, 0, LOOK_BUFFER_SIZE), .fd = -1};
}

void look_at(Look *look, Beneath *beneath, Str path, uint8_t blob_size)
{
    look_close(look);
    look->content = (Str){0};
    const char *name = path_name(path).ptr;
    int parent = beneath_parent(beneath, path, false);
    if (parent < 0 || fstatat(parent, name, &look->status, AT_SYMLINK_NOFOLLOW) != 0) {
        look->status = (struct stat){0};
        look->version = (FileVersion){.custody = look_means_absent(errno) ? 0 : UNKEPT_UNREADABLE};
        return;
    }
    describe(look);
    if (!version_has_content(&look->version))
        return;
    Custody custody = S_ISLNK(look->status.st_mode) ? look_at_link(look, parent, name, blob_size)
                                                    : look_at_file(look, parent, name, blob_size);
    look->version.custody = custody;
    if (custody != CUSTODY_COPY) {
        look->version.digest = look_identity(&look->status);
        look->version.lines = LINES_UNKNOWN;
    }
    if (custody != CUSTODY_COPY || look->content.ptr)
        look_close(look);
}

void look_close(Look *look)
{
    fd_close(&look->fd);
}
