#include "audit/store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "audit/store/store_kinds.h"
#include "base/net/http.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "base/system/sweeper.h"
#include "base/system/temporary.h"
#include "ledger/anchored.h"

enum { DEEPEST_FOLDER = 8 };

static bool is_bare_repository(Arena *arena, Str folder)
{
    return file_exists(path_join(arena, folder, STR("HEAD")).ptr) &&
           folder_exists(path_join(arena, folder, STR("objects")).ptr);
}

bool store_name_is_plain(Str name)
{
    for (size_t i = 0; i < name.len; i++) {
        bool starts_part = i == 0 || name.ptr[i - 1] == '/';
        if (!is_alnum(name.ptr[i]) &&
            !str_has_char(starts_part ? STR("-_") : STR("-._/"), name.ptr[i]))
            return false;
    }
    return str_has_char(name, '/') && !str_ends(name, STR("/"));
}

StoreKind store_kind(Arena *arena, Str where)
{
    if (str_starts(where, STR("s3://")))
        return STORE_S3;
    if (str_starts(where, STR("git+")) || str_starts(where, STR("git@")) ||
        str_starts(where, STR("git://")) || str_starts(where, STR("ssh://")) ||
        str_ends(where, STR(".git")) || str_ends(where, STR(".git/")))
        return STORE_GIT;
    if (str_starts(where, STR("http://")) || str_starts(where, STR("https://")))
        return STORE_S3;
    str_eat(&where, STR("file://"));
    return is_bare_repository(arena, where) ? STORE_GIT : STORE_FOLDER;
}

Str store_shown(Arena *arena, Str where)
{
    return str_contains(where, STR("://")) ? http_url_shown(arena, where)
                                           : arena_copy(arena, where);
}

static bool open_for(Arena *arena, Str where, bool to_write, Store *store, Error *error)
{
    *store = (Store){.arena = arena, .kind = store_kind(arena, where)};
    store->shown = store_shown(arena, where);
    if (where.len == 0)
        return fail(error, "the name of the store is empty");
    bool local = str_eat(&where, STR("file://")) || anchor_is_path(where);
    if (store->kind == STORE_FOLDER && !local)
        return fail(error,
                    "%s names no store: write a folder as a path, a bucket as s3://BUCKET, and put "
                    "git+ before a git remote or tsa+ before a timestamp authority",
                    store->shown.ptr);
    if (store->kind == STORE_GIT)
        str_eat(&where, STR("git+"));
    store->address = str_eat(&where, STR("~/")) ? path_join(arena, place_user_home(arena), where)
                                                : arena_copy(arena, where);
    return store->kind != STORE_S3 || s3_open(store, to_write, error);
}

bool store_open(Arena *arena, Str where, Store *store, Error *error)
{
    return open_for(arena, where, false, store, error);
}

bool store_open_to_write(Arena *arena, Str where, Store *store, Error *error)
{
    return open_for(arena, where, true, store, error);
}

void store_close(Store *store)
{
    if (store->bucket)
        s3_close(store);
}

static bool folder_put(Store *store, Str name, Str content, PutKind kind, Error *error)
{
    Str path = path_join(store->arena, store->address, name), stored;
    if (!folder_make(arena_cstr(store->arena, path_parent(path)), 0755, error))
        return false;
    if (file_create(path.ptr, content, kind == PUT_PUBLIC ? 0644 : 0640, SYNC_FULL, error))
        return true;
    if (error->code != EEXIST || kind == PUT_PRIVATE)
        return error->code == EEXIST;
    return (file_read(store->arena, path.ptr, content.len, &stored, NULL) &&
            str_eq(stored, content)) ||
           fail(error, "%s is there already, with other content", path.ptr);
}

bool store_put(Store *store, Str name, Str content, PutKind kind, Error *error)
{
    if (store->kind == STORE_S3)
        return s3_put(store, name, content, kind, error);
    if (store->kind == STORE_FOLDER)
        return folder_put(store, name, content, kind, error);
    return kind == PUT_PUBLIC
               ? git_put(store, name, content, error)
               : fail(error, "bundles go to a folder or S3, since git never forgets a body");
}

static bool folder_scan(Store *store, Str below, Str suffix, int depth, StoreObjectList *objects,
                        Error *error)
{
    Arena *arena = store->arena;
    Str folder = below.len ? path_join(arena, store->address, below) : store->address;
    StrList names;
    if (!folder_list(arena, folder.ptr, &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        /* No name of ours starts so, but macOS puts a "._" file beside each that it copies. */
        if (names.items[i].ptr[0] == '.')
            continue;
        Str name = below.len ? path_join(arena, below, names.items[i]) : names.items[i];
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folder.ptr, names.items[i].ptr);
        struct stat status = {0};
        bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
        if (!is_folder && str_ends(name, suffix))
            *LIST_PUSH(arena, objects) =
                (StoreObject){.name = name, .time_ms = file_modified_ms(&status)};
        if (is_folder && depth < DEEPEST_FOLDER && !str_is(names.items[i], "lost+found") &&
            !folder_scan(store, name, suffix, depth + 1, objects, error))
            return false;
    }
    return true;
}

bool store_list(Store *store, Str suffix, StoreObjectList *objects, Error *error)
{
    *objects = (StoreObjectList){0};
    if (store->kind == STORE_S3)
        return s3_list(store, suffix, objects, error);
    if (store->kind == STORE_GIT)
        return git_list(store, suffix, objects, error);
    struct stat status;
    if (stat(store->address.ptr, &status) != 0 || S_ISDIR(status.st_mode))
        return folder_scan(store, STR(""), suffix, 0, objects, error);
    /* One file that somebody kept. */
    *LIST_PUSH(store->arena, objects) =
        (StoreObject){.name = path_name(store->address), .time_ms = file_modified_ms(&status)};
    store->address = arena_copy(store->arena, path_parent(store->address));
    return true;
}

bool store_get(Store *store, Worker worker, const StoreObject *object, size_t limit, Str *content,
               Error *error)
{
    if (store->kind == STORE_S3)
        return s3_get(store, worker, object, limit, content, error);
    if (store->kind == STORE_FOLDER)
        return file_read(worker.arena, path_join(worker.arena, store->address, object->name).ptr,
                         limit, content, error);
    *content = object->content;
    errno = EFBIG;
    return content->len <= limit || fail_errno(error, "cannot read %.*s", STR_ARG(object->name));
}

typedef struct {
    Store store;
    StoreObjectList objects;
    Str folder;
    atomic_bool failed;
    Error *error;
} Download;

static void download_one(void *context, size_t index, Worker worker)
{
    Download *download = context;
    const StoreObject *object = &download->objects.items[index];
    if (download->failed)
        return;
    /* A folder each, since the versions of an object share its name. */
    Str folder = arena_format(worker.arena, "%s/%zu", download->folder.ptr, index + 1);
    Str path = path_join(worker.arena, folder, path_name(object->name));
    mkdir(folder.ptr, 0700);
    Error error;
    int fd = open(path.ptr, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool done = fd >= 0 ? s3_download(&download->store, worker, object, fd, &error)
                        : fail_errno(&error, "cannot write %s", path.ptr);
    fd_close(&fd);
    if (!done && !atomic_exchange(&download->failed, true))
        *download->error = error;
}

bool store_fetch_bundles(Arena *arena, Str where, Str *local, Error *error)
{
    *local = where;
    if (store_kind(arena, where) != STORE_S3)
        return true;
    Download download = {.error = error};
    bool listed = store_open(arena, where, &download.store, error) &&
                  s3_list(&download.store, STR(".tar"), &download.objects, error) &&
                  temporary_folder(arena, &download.folder, error);
    if (listed) {
        sweeper_start(download.folder.ptr);
        parallel_for(arena, download.objects.count, S3_CONNECTIONS, download_one, &download);
    }
    store_close(&download.store);
    *local = download.folder;
    return listed && !download.failed;
}
