/* The half of audit/verify/source.h that looks inside one archive. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>

#include "audit/bundle/tar.h"
#include "audit/verify/source.h"
#include "base/system/path.h"
#include "ledger/ledger.h"
#include "ledger/reader.h"

bool archive_locate(const Archive *archive, Arena *arena, Str name, Extent *extent)
{
    if (archive->kind == ARCHIVE_HOME) {
        *extent = (Extent){path_join(arena, archive->path, name), 0, LINES_TO_END};
        return file_exists(extent->path.ptr) || errno != ENOENT;
    }
    const MapEntry *entry = map_find(&archive->members, name);
    const TarMember *member = entry ? entry->value : NULL;
    if (member)
        *extent = (Extent){archive->path, member->start, member->end};
    return member != NULL;
}

Str archive_ledger_name(Arena *arena, Str session)
{
    return arena_format(arena, "sessions/%.*s/" LEDGER_FILE,
                        STR_ARG(session_folder_name(arena, session)));
}

bool archive_needs_seals(const Archive *archive, Arena *arena)
{
    Extent keys;
    return archive_is_bundle(archive) || archive_locate(archive, arena, STR("keys"), &keys);
}

bool archive_read(const Archive *archive, Arena *arena, Str name, size_t limit, Str *content,
                  Error *error)
{
    Extent extent = {0};
    bool found = archive_locate(archive, arena, name, &extent);
    if (archive->kind == ARCHIVE_HOME)
        return file_read(arena, extent.path.ptr, limit, content, error);
    size_t size = (size_t)(extent.end - extent.start);
    errno = found ? EFBIG : ENOENT;
    if (!found || size > limit)
        return fail_errno(error, "cannot read %.*s in %s", STR_ARG(name), archive->path.ptr);
    int fd = file_open_regular(extent.path.ptr, NULL, error);
    if (fd < 0)
        return false;
    char *bytes = arena_alloc(arena, size + 1);
    bool complete = fd_read_at(fd, bytes, size, extent.start);
    fd_close(&fd);
    *content = (Str){bytes, size};
    return complete || fail_errno(error, "cannot read %s", archive->path.ptr);
}

StrList archive_list(const Archive *archive, Arena *arena, const char *folder)
{
    StrList names = {0};
    if (archive->kind == ARCHIVE_HOME)
        folder_list(arena, path_join(arena, archive->path, str_from(folder)).ptr, &names, NULL);
    for (size_t i = 0; i < archive->members.entries.count; i++) {
        Str name = archive->members.entries.items[i].key;
        if (str_is(path_parent(name), folder))
            str_list_add(arena, &names, path_name(name));
    }
    return names;
}

static StoredSession session_in_file(Archive *archive, Str id, Str path, const struct stat *status)
{
    return (StoredSession){.id = arena_copy(archive->arena, id),
                           .path = path,
                           .end = LINES_TO_END,
                           .size = status->st_size,
                           .modified_ms = file_modified_ms(status),
                           .digests_only = archive->digests_only,
                           .archive = archive};
}

bool source_find(Arena *arena, Str home, Str id, StoredSession *session)
{
    Str path = home_session_path(home_new(arena, home), arena, id, LEDGER_FILE);
    struct stat status;
    if (id.len == 0 || stat(path.ptr, &status) != 0)
        return false;
    *session = session_in_file(archive_of_home(arena, home), id, path, &status);
    return true;
}

static bool list_home(Archive *home, StoredSessionList *sessions, Error *error)
{
    Arena *arena = home->arena;
    Str folder = path_join(arena, home->path, STR("sessions"));
    DIR *listing = opendir(folder.ptr);
    if (!listing)
        return errno == ENOENT || fail_errno(error, "cannot list %s", folder.ptr);
    bool listed = true;
    for (const struct dirent *entry; listed && (entry = readdir(listing));) {
        Str name = str_from(entry->d_name);
        if (str_in(name, ". .."))
            continue;
        Str path = arena_format(arena, "%s/%s/" LEDGER_FILE, folder.ptr, name.ptr);
        struct stat status;
        if (fstatat(dirfd(listing), path.ptr + folder.len + 1, &status, 0) != 0)
            listed = errno == ENOENT || errno == ENOTDIR ||
                     fail_errno(error, "cannot read %s", path.ptr);
        else if (status.st_size > 0)
            *LIST_PUSH(arena, sessions) =
                session_in_file(home, session_id_of_folder(arena, name), path, &status);
    }
    closedir(listing);
    return listed;
}

static void list_bundle(Archive *bundle, StoredSessionList *sessions)
{
    for (size_t i = 0; i < bundle->members.entries.count; i++) {
        const TarMember *member = bundle->members.entries.items[i].value;
        Str folder = path_parent(member->name);
        if (!str_is(path_name(member->name), LEDGER_FILE) ||
            !str_is(path_parent(folder), "sessions"))
            continue;
        Str id = session_id_of_folder(bundle->arena, path_name(folder));
        *LIST_PUSH(bundle->arena, sessions) = (StoredSession){.id = arena_copy(bundle->arena, id),
                                                              .path = bundle->path,
                                                              .start = member->start,
                                                              .end = member->end,
                                                              .size = member->end - member->start,
                                                              .modified_ms = member->modified_ms,
                                                              .digests_only = bundle->digests_only,
                                                              .archive = bundle};
    }
}

static bool list_ledger(Archive *ledger, StoredSessionList *sessions, Error *error)
{
    RecordReader reader;
    if (!reader_open(&reader, ledger->path.ptr, 0, LINES_TO_END, error))
        return false;
    Record first;
    Str id = reader_next(&reader, &first) ? first.session : STR("");
    struct stat status;
    if (fstat(reader.fd, &status) == 0 && status.st_size > 0)
        *LIST_PUSH(ledger->arena, sessions) = session_in_file(ledger, id, ledger->path, &status);
    reader_close(&reader);
    return true;
}

bool archive_sessions(Archive *archive, StoredSessionList *sessions, Error *error)
{
    if (archive->kind == ARCHIVE_HOME)
        return list_home(archive, sessions, error);
    if (archive->kind == ARCHIVE_LEDGER)
        return list_ledger(archive, sessions, error);
    list_bundle(archive, sessions);
    return true;
}
