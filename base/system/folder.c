/* The folder half of base/system/file.h. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/system/file.h"
#include "base/system/path.h"

static void copy_parent(const char *path, char parent[PATH_MAX])
{
    snprintf(parent, PATH_MAX, "%.*s", STR_ARG(path_parent(str_from(path))));
}

bool folder_sync_parent(const char *path, Error *error)
{
    char parent[PATH_MAX];
    copy_parent(path, parent);
    int fd = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    /* EINVAL: this file system has no such operation. */
    bool synced = fd >= 0 && (fsync(fd) == 0 || errno == EINVAL);
    fd_close(&fd);
    return synced || fail_errno(error, "cannot sync %s", parent);
}

bool folder_make(const char *path, mode_t mode, Error *error)
{
    int made = mkdir(path, mode);
    if (made != 0 && errno == ENOENT) {
        char parent[PATH_MAX];
        copy_parent(path, parent);
        if (!str_is(str_from(path), parent) && !folder_make(parent, mode, error))
            return false;
        made = mkdir(path, mode);
    }
    if (made == 0)
        return folder_sync_parent(path, error);
    int cause = errno;
    if (folder_exists(path))
        return true;
    errno = cause == EEXIST ? ENOTDIR : cause;
    return fail_errno(error, "cannot create %s", path);
}

bool folder_list(Arena *arena, const char *path, StrList *names, Error *error)
{
    *names = (StrList){0};
    DIR *folder = opendir(path);
    if (!folder)
        return fail_errno(error, "cannot list %s", path);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        Str name = str_from(entry->d_name);
        if (!str_in(name, ". .."))
            str_list_add(arena, names, arena_copy(arena, name));
    }
    closedir(folder);
    str_list_sort(names);
    return true;
}

bool folder_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

int64_t folder_bytes(const char *path)
{
    Arena arena = {0};
    StrList names;
    struct stat status;
    int64_t bytes = 0;
    folder_list(&arena, path, &names, NULL);
    for (size_t i = 0; i < names.count; i++)
        if (lstat(path_join(&arena, str_from(path), names.items[i]).ptr, &status) == 0)
            bytes += status.st_size;
    arena_free(&arena);
    return bytes;
}

static bool remove_contents(const char *path, Error *error)
{
    Arena arena = {0};
    StrList names;
    bool removed = folder_list(&arena, path, &names, error);
    for (size_t i = 0; removed && i < names.count; i++)
        removed = folder_remove(path_join(&arena, str_from(path), names.items[i]).ptr, error);
    arena_free(&arena);
    return removed;
}

bool folder_remove(const char *path, Error *error)
{
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && !remove_contents(path, error))
        return false;
    return remove(path) == 0 || errno == ENOENT || fail_errno(error, "cannot remove %s", path);
}
