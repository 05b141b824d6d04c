#include "base/system/owner.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/system/path.h"

enum { DEEPEST = 16, COARSEST_FILE_TIME_MS = 2000 };

typedef struct Search Search;
struct Search {
    Arena *arena;
    uid_t owner;
    gid_t group;
    int64_t since_ms; /* for handing back; 0 only to look */
    Str foreign;
};

/* The owner can put any name there, so the check and the change are made on one open file. What
 * root did not just write, or what has a name elsewhere too, is not ours to give away. */
static void hand_back(const Search *search, int fd)
{
    struct stat status;
    if (fstat(fd, &status) == 0 && status.st_uid == 0 &&
        file_modified_ms(&status) >= search->since_ms &&
        (S_ISDIR(status.st_mode) || (S_ISREG(status.st_mode) && status.st_nlink == 1)) &&
        fchown(fd, search->owner, search->group) != 0)
        return; /* `doctor` finds what is left */
}

static void visit(Search *search, int parent, const char *name, Str path, int depth)
{
    struct stat status;
    if (depth > DEEPEST || fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return;
    bool is_folder = S_ISDIR(status.st_mode);
    /* A file with several names may be a link that keeps someone else's file. */
    bool is_foreign = status.st_uid != search->owner &&
                      (is_folder || (S_ISREG(status.st_mode) && status.st_nlink == 1));
    if (is_foreign && !search->foreign.len)
        search->foreign = path;
    if (!is_folder && !(is_foreign && search->since_ms))
        return;
    int fd = openat(parent, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd >= 0 && search->since_ms)
        hand_back(search, fd);
    DIR *folder = fd >= 0 ? fdopendir(fd) : NULL;
    if (!folder) {
        fd_close(&fd);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!str_in(str_from(entry->d_name), ". .."))
            visit(search, fd, entry->d_name,
                  path_join(search->arena, path, str_from(entry->d_name)), depth + 1);
    closedir(folder);
}

static struct {
    Arena memory;
    Search search;
    Str top;
} due;

static void hand_back_all(void)
{
    visit(&due.search, AT_FDCWD, due.top.ptr, due.top, 0);
    arena_free(&due.memory);
}

void owner_hand_back_at_exit(Str folder)
{
    if (geteuid() != 0 || !folder.len || due.top.len)
        return;
    Arena *arena = &due.memory;
    struct stat status = {0};
    due.top = path_real(arena, folder);
    for (Str above = due.top; stat(above.ptr, &status) != 0 && above.len > 1;
         above = arena_copy(arena, path_parent(above)))
        due.top = above;
    due.search = (Search){.arena = arena,
                          .owner = status.st_uid,
                          .group = status.st_gid,
                          .since_ms = clock_now_ms() - COARSEST_FILE_TIME_MS};
    if (status.st_uid != 0)
        atexit(hand_back_all);
}

Str owner_find_foreign(Arena *arena, Str folder)
{
    struct stat status;
    Str real = path_real(arena, folder);
    if (!folder.len || stat(real.ptr, &status) != 0)
        return STR("");
    Search search = {.arena = arena, .owner = status.st_uid, .foreign = STR("")};
    visit(&search, AT_FDCWD, real.ptr, real, 0);
    return search.foreign;
}
