#include "ledger/work.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/detach.h"
#include "base/file.h"
#include "base/path.h"
#include "base/places.h"

static bool start_worker(Home *home, Error *error)
{
    Arena *arena = home->arena;
    const char *argv[] = {path_join(arena, place_executables(arena), STR("hooktally")).ptr, "work",
                          NULL};
    Detached worker = {.argv = argv};
    str_list_add(arena, &worker.environment,
                 arena_format(arena, "HOOKTALLY_HOME=%s", home->path.ptr));
    return detach(&worker, error);
}

bool work_request(Home *home, Str session, Error *error)
{
    Str folder = home_path(home, home->arena, "work");
    Str path = path_join(home->arena, folder, session_folder_name(home->arena, session));
    if (!folder_make(folder.ptr, 0700, error))
        return false;
    int request = open(path.ptr, O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW, 0600);
    if (request < 0)
        return fail_errno(error, "cannot write %s", path.ptr);
    close(request);
    /* A worker looks again after it lets go, so a request left before this test is never missed. */
    int lock = work_lock(home);
    bool idle = lock >= 0;
    fd_close(&lock);
    return !idle || start_worker(home, error);
}

int work_lock(Home *home)
{
    return file_lock(home_path(home, home->arena, "work.lock").ptr, 0, NULL);
}

static StrList requests(Home *home, Arena *arena)
{
    StrList names;
    folder_list(arena, home_path(home, arena, "work").ptr, &names, NULL);
    return names;
}

bool work_take(Home *home, Arena *arena, Str *session)
{
    StrList names = requests(home, arena);
    if (names.count == 0)
        return false;
    *session = session_id_of_folder(arena, names.items[0]);
    return folder_remove(path_join(arena, home_path(home, arena, "work"), names.items[0]).ptr,
                         NULL);
}

bool work_is_waiting(Home *home)
{
    return requests(home, home->arena).count > 0;
}
