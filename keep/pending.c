#include "keep/pending.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>

#include "base/system/file.h"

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
