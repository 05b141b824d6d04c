#include "keep/pending.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>

#include "base/system/file.h"

enum { PLACES_IN_LINE = 16 };

static const char *pending_path(Kept *kept)
{
    return kept_path(kept->arena, kept, "cache", STR("pending.lock")).ptr;
}

int pending_announce(Kept *kept)
{
    int fd = file_open_own(pending_path(kept), O_RDWR | O_CREAT);
    if (fd >= 0)
        flock(fd, LOCK_SH | LOCK_NB);
    return fd;
}

bool pending_wait(Kept *kept, int64_t wait_ms)
{
    Error error = {0};
    int fd = file_exists(pending_path(kept)) ? file_lock(pending_path(kept), wait_ms, &error) : -1;
    fd_close(&fd);
    return error.code != EWOULDBLOCK;
}

int pending_scan_lock(Kept *kept, Str tree_name, int64_t wait_ms)
{
    Str name = arena_format(kept->arena, "%.*s.scan.lock", STR_ARG(tree_name));
    return file_lock(kept_path(kept->arena, kept, "cache", name).ptr, wait_ms, NULL);
}

int pending_join_line(Kept *kept, Str tree_name)
{
    int place = -1;
    for (int i = 0; place < 0 && i < PLACES_IN_LINE; i++) {
        Str name = arena_format(kept->arena, "%.*s.line%d.lock", STR_ARG(tree_name), i);
        place = file_lock(kept_path(kept->arena, kept, "cache", name).ptr, 0, NULL);
    }
    return place;
}
