#include "policy/load/cache.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "policy/load/compile.h"
#include "policy/load/layers.h"

#ifndef MAP_POPULATE
#define MAP_POPULATE 0
#endif

enum { NAME_BYTES = 16, SETTLING_SECONDS = 2 };

static Str entry_path(Arena *arena, Str folder, Str kind, Digest name)
{
    Buf path = buf_new(arena);
    buf_add(&path, folder);
    buf_add(&path, kind);
    buf_add_hex(&path, name.bytes, NAME_BYTES);
    return buf_str(&path);
}

/* One slot a file, so the cache cannot grow, and a return to earlier content is noticed. */
static Str image_path(Arena *arena, Str folder, Str file)
{
    return entry_path(arena, folder, STR("/cache/policy-"), sha256(file));
}

static Str last_good_path(Arena *arena, Str folder, Str file)
{
    return entry_path(arena, folder, STR("/last-good/"), sha256(file));
}

const Image *policy_cache_map_image(Arena *arena, Str folder, Str file)
{
    struct stat status;
    int fd =
        folder.len ? file_open_regular(image_path(arena, folder, file).ptr, &status, NULL) : -1;
    if (fd < 0)
        return NULL;
    size_t size = status.st_size <= 64 * POLICY_FILE_LIMIT ? (size_t)status.st_size : 0;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fd, 0);
    close(fd);
    if (bytes == MAP_FAILED)
        return NULL;
    const Image *image = image_check((Str){bytes, size});
    if (!image)
        munmap(bytes, size);
    return image;
}

void policy_cache_unmap_image(const Image *image)
{
    munmap((void *)image, image->size);
}

static bool keep(Arena *arena, Str path, Str content, bool shared, Durability durability)
{
    return folder_make(arena_cstr(arena, path_parent(path)), shared ? 0755 : 0700, NULL) &&
           file_replace(path.ptr, content, shared ? 0644 : 0600, durability, NULL);
}

void policy_cache_remember(Arena *arena, Str folder, const PolicyFile *source)
{
    struct stat status;
    bool shared = source->layer == LAYER_MANAGED;
    /* Copies of the managed file are for every user, so it must be readable by all already. */
    if (!folder.len ||
        (shared && (stat(source->file.ptr, &status) != 0 || !(status.st_mode & S_IROTH))))
        return;
    /* In this order, since a cache hit is taken to mean that the last good version is kept. */
    if (keep(arena, last_good_path(arena, folder, source->file), source->text, shared, SYNC_DATA))
        keep(arena, image_path(arena, folder, source->file),
             (Str){(const char *)source->image, source->image->size}, shared, SYNC_NONE);
}

bool policy_cache_last_good(Arena *arena, Str folder, Str file, Str *text)
{
    return folder.len &&
           file_read(arena, last_good_path(arena, folder, file).ptr, POLICY_FILE_LIMIT, text, NULL);
}

uint64_t policy_cache_stamp(Str file)
{
    struct stat status;
    /* Opened, since a network file system may answer stat() from memory. */
    int fd = file_open_regular(file.ptr, &status, NULL);
    if (fd < 0)
        return 0;
    close(fd);
    int64_t facts[] = {(int64_t)status.st_dev, (int64_t)status.st_ino, status.st_size,
                       status.st_ctime, file_modified_ms(&status)};
    bool settled = clock_now_ms() / SECOND_MS > status.st_ctime + SETTLING_SECONDS;
    return settled ? str_hash((Str){(const char *)facts, sizeof facts}) | 1 : 0;
}
