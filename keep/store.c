/* The reading half of keep/store.h. */
#include "keep/store.h"

#include <limits.h>
#include <stdio.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "keep/git.h"
#include "keep/look.h"

enum { FETCHED_AT_ONCE = 8 << 20 };

Kept *kept_open(Arena *arena, Str home)
{
    Kept *kept = ARENA_NEW(arena, Kept);
    *kept = (Kept){.arena = arena,
                   .home = home,
                   .folder = path_join(arena, home, STR(KEPT_FOLDER)),
                   .settings = keep_settings(arena, (Json){0}),
                   .opened_ms = clock_now_ms()};
    return kept;
}

void kept_close(Kept *kept)
{
    arena_free(&kept->blob_memory);
    kept->blobs = (Map){0};
}

bool kept_is_late(const Kept *kept)
{
    return kept->deadline_ms && clock_steady_ms() >= kept->deadline_ms;
}

Str kept_path(Arena *arena, const Kept *kept, const char *folder, Str name)
{
    return path_join(arena, path_join(arena, kept->folder, str_from(folder)), name);
}

Str kept_path_of(Arena *arena, const Kept *kept, const char *folder, Digest digest)
{
    DigestHex hex = digest_hex(digest);
    return kept_path(arena, kept, folder, digest_hex_str(&hex));
}

static bool find(const Kept *kept, const char *folder, Digest digest, struct stat *status)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s/%s", kept->folder.ptr, folder, digest_hex(digest).text);
    return lstat(path, status) == 0;
}

static bool has_copy(const Kept *kept, const FileVersion *version)
{
    struct stat status;
    return find(kept, "copies", version->digest, &status) && status.st_size == version->size;
}

bool kept_holds(Kept *kept, Str repository, const FileVersion *version)
{
    struct stat status;
    if (!version_has_content(version))
        return version_was_kept(version);
    if (version->custody == CUSTODY_LINK || version->custody == UNKEPT_LARGE)
        return find(kept, "held", version->digest, &status) &&
               digest_eq(look_identity(&status), version->digest);
    if (version->custody == CUSTODY_GIT && folder_exists(repository.ptr))
        return true;
    return version_was_kept(version) && (version->size == 0 || has_copy(kept, version));
}

bool kept_read_copy(Arena *arena, Kept *kept, Digest digest, size_t limit, Str *content,
                    Error *error)
{
    Str path = kept_path_of(arena, kept, "copies", digest);
    return file_read(arena, path.ptr, limit, content, error) &&
           (digest_eq(sha256(*content), digest) || fail(error, "its copy is damaged"));
}

void kept_expect_blob(Kept *kept, Str repository, const BlobId *blob, int64_t size)
{
    if (blob->size)
        *LIST_PUSH(kept->arena, &kept->expected) = (ExpectedBlob){repository, *blob, size};
}

void kept_expect(Kept *kept, Str repository, const FileVersion *version)
{
    if (version->custody == CUSTODY_GIT && !has_copy(kept, version))
        kept_expect_blob(kept, repository, &version->blob, version->size);
}

static void fetch_with_expected(Kept *kept, Str repository, Str wanted)
{
    StrList ids = {0};
    str_list_add(kept->arena, &ids, wanted);
    for (int64_t bytes = 0; kept->fetched < kept->expected.count; kept->fetched++) {
        const ExpectedBlob *next = &kept->expected.items[kept->fetched];
        if ((bytes += next->size) > FETCHED_AT_ONCE && ids.count > 1)
            break;
        Str id = blob_id_hex(kept->arena, &next->blob);
        if (str_eq(next->repository, repository) && !str_eq(id, wanted))
            str_list_add(kept->arena, &ids, id);
    }
    arena_reset(&kept->blob_memory);
    kept->blobs = map_new(&kept->blob_memory);
    git_fetch_blobs(repository, &ids, kept, &kept->blobs);
    map_put(&kept->blobs, wanted);
}

bool kept_read_blob(Arena *arena, Kept *kept, Str repository, const BlobId *blob, Str *content)
{
    Str id = blob_id_hex(arena, blob);
    if (id.len && !map_find(&kept->blobs, id))
        fetch_with_expected(kept, repository, id);
    const MapEntry *found = map_find(&kept->blobs, id);
    if (!found || !found->value)
        return false;
    *content = arena_copy(arena, (Str){found->value, (size_t)found->number});
    return true;
}

bool kept_read(Arena *arena, Kept *kept, Str repository, const FileVersion *version, Str *content,
               Error *error)
{
    *content = STR("");
    if (version->custody > CUSTODY_GIT)
        return fail(error, "%s",
                    version_excuse(version->custody == CUSTODY_LINK
                                       ? &(FileVersion){.custody = UNKEPT_LARGE}
                                       : version));
    if (version->size == 0)
        return true;
    bool copied = has_copy(kept, version);
    if (copied &&
        kept_read_copy(arena, kept, version->digest, (size_t)version->size, content, error))
        return true;
    if (version->custody == CUSTODY_GIT &&
        kept_read_blob(arena, kept, repository, &version->blob, content))
        return digest_eq(sha256(*content), version->digest) ||
               fail(error, "git holds other content under its id");
    return !copied && fail(error, "%s", version_excuse(version));
}
