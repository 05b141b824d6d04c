#include "audit/verify/source.h"

#include <stdlib.h>

#include "audit/bundle/tar.h"
#include "base/system/path.h"
#include "ledger/ledger.h"
#include "ledger/seals.h"

enum { MANIFEST_LIMIT = 64 << 20, DEEPEST_FOLDER = 8 };

static Archive *archive_new(Arena *arena, ArchiveKind kind, Str path)
{
    Archive *archive = ARENA_NEW(arena, Archive);
    *archive = (Archive){
        .arena = arena, .kind = kind, .path = arena_copy(arena, path), .members = map_new(arena)};
    return archive;
}

Archive *archive_of_home(Arena *arena, Str home)
{
    return archive_new(arena, ARCHIVE_HOME, home);
}

static bool read_manifest(Archive *archive, Error *error)
{
    Str text;
    if (!archive_read(archive, archive->arena, STR(MANIFEST_FILE), MANIFEST_LIMIT, &text, error))
        return false;
    if (!json_parse_unambiguous(text, &archive->manifest, error))
        return fail_within(error, MANIFEST_FILE " in %s", archive->path.ptr);
    int64_t format = json_int(json_get(archive->manifest, "v"), 0);
    archive->has_proof = format == BUNDLE_WITH_PROOF;
    if (format != BUNDLE_OF_ALL_SEALS && format != BUNDLE_WITH_PROOF)
        return fail(error, "%s is a bundle of a version that this hooktally cannot read",
                    archive->path.ptr);
    archive->manifest_text = text;
    Str machine = json_get_string(archive->arena, archive->manifest, "machine");
    archive->machine = arena_copy(archive->arena, machine);
    archive->digests_only = json_is_true(json_get(archive->manifest, "digests_only"));
    return true;
}

static bool index_bundle(Archive *bundle, int fd, int64_t size, Error *error)
{
    TarMemberList members;
    if (!tar_list(bundle->arena, fd, size, &members, error))
        return fail_within(error, "%s", bundle->path.ptr);
    for (size_t i = 0; i < members.count; i++) {
        MapEntry *entry = map_put(&bundle->members, members.items[i].name);
        if (entry->value)
            return fail(error, "%s holds %.*s twice", bundle->path.ptr, STR_ARG(entry->key));
        entry->value = &members.items[i];
    }
    return read_manifest(bundle, error);
}

/* By gzip, zip, xz, zstd or bzip2, as a bundle may be on its way to an auditor. */
static bool is_compressed(int fd)
{
    char start[2];
    return fd_read_at(fd, start, sizeof start, 0) &&
           str_in((Str){start, sizeof start}, "\x1f\x8b PK \xfd\x37 \x28\xb5 BZ");
}

static bool add_file(Arena *arena, Str path, Source *source, Error *error)
{
    struct stat status;
    int fd = file_open_regular(path.ptr, &status, error);
    if (fd < 0)
        return false;
    bool is_bundle = tar_is_archive(fd) || str_ends(path, STR(".tar"));
    Archive *archive = archive_new(arena, is_bundle ? ARCHIVE_BUNDLE : ARCHIVE_LEDGER, path);
    bool opened = !tar_is_archive(fd) && is_compressed(fd)
                      ? fail(error, "%s is compressed; decompress it first", path.ptr)
                      : !is_bundle || index_bundle(archive, fd, status.st_size, error);
    fd_close(&fd);
    if (opened)
        *LIST_PUSH(arena, &source->archives) = archive;
    return opened;
}

static bool has(Arena *arena, Str folder, const char *name)
{
    return file_exists(path_join(arena, folder, str_from(name)).ptr);
}

static bool add_folder(Arena *arena, Str folder, int depth, Source *source, Error *error)
{
    if (has(arena, folder, SEALS_FILE) || has(arena, folder, "sessions")) {
        Archive *home = archive_of_home(arena, folder);
        if (has(arena, folder, MANIFEST_FILE) && !read_manifest(home, error))
            return false;
        *LIST_PUSH(arena, &source->archives) = home;
        return true;
    }
    if (has(arena, folder, LEDGER_FILE))
        return add_file(arena, path_join(arena, folder, STR(LEDGER_FILE)), source, error);
    StrList names;
    if (!folder_list(arena, folder.ptr, &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        Str name = names.items[i];
        /* A store holds far more anchors than anything else. */
        if (name.ptr[0] == '.' || str_ends(name, STR(".checkpoint")))
            continue;
        Str path = path_join(arena, folder, name);
        Error cause;
        if (folder_exists(path.ptr)
                ? depth < DEEPEST_FOLDER && !add_folder(arena, path, depth + 1, source, &cause)
                : str_ends(name, STR(".tar")) && !add_file(arena, path, source, &cause)) {
            str_list_add(arena, &source->unreadable, arena_copy(arena, str_from(cause.message)));
            str_list_add(arena, &source->unreadable_paths, path);
        }
    }
    return true;
}

bool source_open_archives(Arena *arena, Str where, Source *source, Error *error)
{
    *source = (Source){0};
    where = arena_copy(arena, where);
    return folder_exists(where.ptr) ? add_folder(arena, where, 0, source, error)
                                    : add_file(arena, where, source, error);
}

static int compare_newest_first(const void *first, const void *second)
{
    const StoredSession *a = first, *b = second;
    if (a->modified_ms != b->modified_ms)
        return a->modified_ms > b->modified_ms ? -1 : 1;
    return str_compare(a->id, b->id);
}

/* A later copy wins even if it is smaller, so that an erasure is not undone by an old bundle. */
static bool is_fuller(const StoredSession *a, const StoredSession *b)
{
    if (a->digests_only != b->digests_only)
        return b->digests_only;
    return a->modified_ms != b->modified_ms ? a->modified_ms > b->modified_ms : a->size > b->size;
}

static void drop_lesser_copies(Arena *arena, StoredSessionList *sessions)
{
    Map kept = map_new(arena);
    size_t count = 0;
    for (size_t i = 0; i < sessions->count; i++) {
        StoredSession session = sessions->items[i];
        Str origin = json_raw_string(json_get(session.archive->manifest, "origin"));
        origin = origin.len ? origin : session.archive->path;
        MapEntry *entry =
            map_put(&kept, arena_format(arena, "%.*s %s", STR_ARG(origin), session.id.ptr));
        if (!entry->value)
            entry->value = &sessions->items[count++];
        else if (!is_fuller(&session, entry->value))
            continue;
        *(StoredSession *)entry->value = session;
    }
    sessions->count = count;
}

static bool list_sessions(Arena *arena, Source *source, Error *error)
{
    for (size_t i = 0; i < source->archives.count; i++)
        if (!archive_sessions(source->archives.items[i], &source->sessions, error))
            return false;
    if (source->archives.count > 1)
        drop_lesser_copies(arena, &source->sessions);
    if (source->sessions.count > 1)
        qsort(source->sessions.items, source->sessions.count, sizeof(StoredSession),
              compare_newest_first);
    return true;
}

bool source_open(Arena *arena, Str where, Source *source, Error *error)
{
    return source_open_archives(arena, where, source, error) && list_sessions(arena, source, error);
}

bool source_open_home(Arena *arena, Str home, Source *source, Error *error)
{
    *source = (Source){0};
    *LIST_PUSH(arena, &source->archives) = archive_of_home(arena, home);
    return list_sessions(arena, source, error);
}
