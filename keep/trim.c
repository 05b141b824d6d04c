#include "keep/trim.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "keep/copies.h"
#include "keep/index.h"

/* Files are stamped by a clock that lags the one we read. */
enum { CLOCK_LAG_MS = 10 };

typedef struct {
    Digest digest;
    int64_t used_ms, bytes;
    bool is_work;
} Copy;

typedef LIST(Copy) Copies;

static StrList list_indexes(Kept *kept)
{
    StrList names, paths = {0};
    folder_list(kept->arena, kept_path(kept->arena, kept, "cache", STR("")).ptr, &names, NULL);
    for (size_t i = 0; i < names.count; i++)
        if (str_ends(names.items[i], STR(INDEX_SUFFIX)))
            str_list_add(kept->arena, &paths,
                         kept_path(kept->arena, kept, "cache", names.items[i]));
    return paths;
}

static void pin_entries(const Index *index, Map *pinned)
{
    IndexItems items = index_list(index, STR(""));
    for (size_t i = 0; i < items.count; i++) {
        const FileVersion *version = &items.items[i].entry->version;
        if (version_has_content(version) && version->custody == CUSTODY_COPY)
            map_put(pinned, digest_bytes(&version->digest));
    }
}

static bool is_in_use(const Index *index, int64_t since_ms)
{
    struct stat status;
    return fstat(index->fd, &status) == 0 && file_modified_ms(&status) >= since_ms &&
           folder_exists(index->root.ptr);
}

/* An index that pins nothing would promise copies that are gone, so it goes too. Paths outside any
 * worktree are copied anew whenever they are named, and need no pin. */
static Map find_pinned(Kept *kept, int64_t since_ms, bool dry_run)
{
    Map pinned = map_new(kept->arena);
    StrList paths = list_indexes(kept);
    for (size_t i = 0; i < paths.count; i++) {
        Arena scratch = {0};
        Index index;
        bool is_live =
            index_open_to_read(&index, &scratch, paths.items[i]) &&
            (is_in_use(&index, since_ms) || is_in_use(&index, kept->opened_ms - HOUR_MS) ||
             (index.calls.count && index.calls.items[0]->began_ms > kept->opened_ms - DAY_MS));
        if (is_live && index.root.len > 1)
            pin_entries(&index, &pinned);
        if (!is_live && !dry_run)
            unlink(paths.items[i].ptr);
        index_close(&index);
        arena_free(&scratch);
    }
    return pinned;
}

/* Removes on the way what killed writers left behind. */
static bool list_copies(Kept *kept, bool dry_run, Copies *copies)
{
    DIR *folder = opendir(kept_path(kept->arena, kept, "copies", STR("")).ptr);
    const struct dirent *each = NULL;
    while (folder && (each = readdir(folder)) && (copies->count < 1000 || !kept_is_late(kept))) {
        struct stat status;
        Digest digest;
        if (fstatat(dirfd(folder), each->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            S_ISDIR(status.st_mode))
            continue;
        if (digest_from_hex(str_from(each->d_name), &digest))
            *LIST_PUSH(kept->arena, copies) =
                (Copy){digest, file_modified_ms(&status), space_of(status.st_size),
                       status.st_mode & COPY_IS_WORK};
        else if (!dry_run && file_modified_ms(&status) < kept->opened_ms - MINUTE_MS)
            unlinkat(dirfd(folder), each->d_name, 0);
    }
    bool finished = !each;
    if (folder)
        closedir(folder);
    return finished;
}

static int first_to_go(const void *first, const void *second)
{
    const Copy *a = first, *b = second;
    if (a->is_work != b->is_work)
        return a->is_work ? 1 : -1;
    return (a->used_ms > b->used_ms) - (a->used_ms < b->used_ms);
}

/* A file's change time moves when a link to it is made or removed. */
static void release_held(Kept *kept, bool dry_run, Trimmed *trimmed)
{
    StrList names;
    folder_list(kept->arena, kept_path(kept->arena, kept, "held", STR("")).ptr, &names, NULL);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = kept_path(kept->arena, kept, "held", names.items[i]).ptr;
        struct stat status;
        if (lstat(path, &status) != 0 || status.st_ctime * SECOND_MS > kept->opened_ms - DAY_MS ||
            (!dry_run && unlink(path) != 0))
            continue;
        trimmed->copies++;
        trimmed->bytes += status.st_size;
    }
}

/* Another hook may have come to rely on it since it was listed. */
static bool remove_copy(Kept *kept, const Copy *copy)
{
    const char *path = kept_path_of(kept->arena, kept, "copies", copy->digest).ptr;
    struct stat status;
    return lstat(path, &status) == 0 && file_modified_ms(&status) == copy->used_ms &&
           unlink(path) == 0;
}

Trimmed trim_store(Kept *kept, int64_t needed, bool dry_run)
{
    int64_t began_ms = clock_now_ms(), expired_ms = began_ms - kept->settings.max_age_ms, used = 0;
    Copies copies = {0};
    Trimmed trimmed = {.finished = list_copies(kept, dry_run, &copies)};
    if (!trimmed.finished)
        return trimmed;
    for (size_t i = 0; i < copies.count; i++)
        used += copies.items[i].bytes;
    int64_t limit = space_limit(kept, used) - needed;
    bool is_full = used > limit;
    Map pinned = find_pinned(kept, is_full ? began_ms - DAY_MS : expired_ms, dry_run);
    if (copies.count)
        qsort(copies.items, copies.count, sizeof *copies.items, first_to_go);
    for (size_t i = 0; i < copies.count; i++) {
        const Copy *copy = &copies.items[i];
        /* Somewhat more goes than must, so that the next hook need not do this again. */
        bool is_surplus = is_full && used > (copy->is_work ? limit : limit - limit / 10);
        bool is_ours = needed && copy->used_ms >= kept->opened_ms - CLOCK_LAG_MS && kept->grown;
        if ((!is_surplus && copy->used_ms >= expired_ms) || is_ours ||
            map_find(&pinned, digest_bytes(&copy->digest)) ||
            (!dry_run && !remove_copy(kept, copy)))
            continue;
        used -= copy->bytes;
        trimmed.copies++;
        trimmed.bytes += copy->bytes;
    }
    release_held(kept, dry_run, &trimmed);
    trimmed.left = used;
    if (!dry_run)
        space_write(kept, (KeptSpace){used, began_ms, clock_now_ms() - began_ms});
    return trimmed;
}

bool trim_is_due(Kept *kept)
{
    KeptSpace usage = space_read(kept);
    int64_t interval_ms = kept->settings.max_age_ms < HOUR_MS ? kept->settings.max_age_ms : HOUR_MS;
    return kept->opened_ms - usage.trimmed_ms >= interval_ms || usage.trimmed_ms > clock_now_ms();
}

/* A new table also drops the names of files that are gone. */
static void forget_in_index(Kept *kept, Str path, const Map *digests)
{
    Str name = path_name(path);
    Index index;
    Error error;
    if (index_open(&index, kept, str_take(name, name.len - strlen(INDEX_SUFFIX)), STR(""),
                   &error)) {
        IndexItems items = index_list(&index, STR(""));
        for (size_t i = 0; i < items.count; i++) {
            IndexEntry entry = *items.items[i].entry;
            entry.marks |= MARK_RACY;
            if (map_find(digests, digest_bytes(&entry.version.digest)))
                index_put(&index, items.items[i].path, entry);
        }
        index_save(&index, true, NULL);
    }
    index_close(&index);
}

Trimmed trim_copies(Kept *kept, const Map *digests, int64_t unused_since_ms)
{
    Trimmed trimmed = {.finished = true};
    if (digests->entries.count == 0)
        return trimmed;
    Map pinned = unused_since_ms ? find_pinned(kept, 0, true) : map_new(kept->arena);
    for (size_t i = 0; i < digests->entries.count; i++) {
        Digest digest;
        memcpy(digest.bytes, digests->entries.items[i].key.ptr, DIGEST_SIZE);
        const char *path = kept_path_of(kept->arena, kept, "copies", digest).ptr;
        struct stat status;
        trimmed.copies += unlink(kept_path_of(kept->arena, kept, "held", digest).ptr) == 0;
        if (lstat(path, &status) != 0 || map_find(&pinned, digest_bytes(&digest)) ||
            (unused_since_ms && file_modified_ms(&status) > unused_since_ms))
            continue;
        trimmed.finished &= unlink(path) == 0;
        trimmed.copies++;
        trimmed.bytes += space_of(status.st_size);
    }
    kept->grown -= trimmed.bytes;
    copies_settle(kept);
    StrList indexes = unused_since_ms ? (StrList){0} : list_indexes(kept);
    for (size_t i = 0; i < indexes.count; i++)
        forget_in_index(kept, indexes.items[i], digests);
    return trimmed;
}
