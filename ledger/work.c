#include "ledger/work.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/system/detach.h"
#include "base/system/file.h"
#include "base/system/path.h"
#include "base/system/places.h"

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

bool work_queue_add(Home *home, const char *queue, Str session, Error *error)
{
    Str folder = home_path(home, home->arena, queue);
    Str path = path_join(home->arena, folder, session_folder_name(home->arena, session));
    if (!folder_make(folder.ptr, 0700, error))
        return false;
    int request = open(path.ptr, O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW, 0600);
    if (request < 0)
        return fail_errno(error, "cannot write %s", path.ptr);
    close(request);
    return true;
}

bool work_request(Home *home, Str session, Error *error)
{
    if (!work_queue_add(home, WORK_QUEUE, session, error))
        return false;
    /* A worker looks again after it lets go, so a request left before this test is never missed. */
    int lock = work_lock(home);
    bool idle = lock >= 0;
    fd_close(&lock);
    return !idle || start_worker(home, error);
}

int work_lock(Home *home)
{
    return work_queue_lock(home, WORK_QUEUE);
}

int work_queue_lock(Home *home, const char *queue)
{
    Str name = arena_format(home->arena, "%s.lock", queue);
    return file_lock(home_path(home, home->arena, name.ptr).ptr, 0, NULL);
}

StrList work_queue_list(Home *home, const char *queue, Arena *arena)
{
    StrList names;
    folder_list(arena, home_path(home, arena, queue).ptr, &names, NULL);
    for (size_t i = 0; i < names.count; i++)
        names.items[i] = session_id_of_folder(arena, names.items[i]);
    return names;
}

static bool remove_request(Home *home, const char *queue, Arena *arena, Str name)
{
    return folder_remove(path_join(arena, home_path(home, arena, queue), name).ptr, NULL);
}

bool work_queue_remove(Home *home, const char *queue, Arena *arena, Str session)
{
    return remove_request(home, queue, arena, session_folder_name(arena, session));
}

bool work_queue_take(Home *home, const char *queue, Arena *arena, Str *session)
{
    StrList names;
    folder_list(arena, home_path(home, arena, queue).ptr, &names, NULL);
    if (names.count == 0)
        return false;
    *session = session_id_of_folder(arena, names.items[0]);
    return remove_request(home, queue, arena, names.items[0]);
}

bool work_queue_has_any(Home *home, const char *queue)
{
    return work_queue_list(home, queue, home->arena).count > 0;
}
