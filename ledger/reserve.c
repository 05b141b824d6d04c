#include "ledger/reserve.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/system/file.h"

#define RESERVE_FILE "reserve"

enum { STEP = 32 << 10, SMALL_LEDGER = 1 << 20, LONG_HEAD = 640 };

int64_t reserve_needed(int64_t ledger_bytes, int64_t records)
{
    int64_t heads = records < ledger_bytes / LONG_HEAD ? records * LONG_HEAD : ledger_bytes;
    int64_t whole = ledger_bytes < SMALL_LEDGER ? ledger_bytes : SMALL_LEDGER;
    return ((heads > whole ? heads : whole) / STEP + 2) * STEP;
}

static bool allocate(int fd, int64_t from, int64_t to)
{
#ifdef __APPLE__
    fstore_t more = {
        .fst_flags = F_ALLOCATEALL, .fst_posmode = F_PEOFPOSMODE, .fst_length = to - from};
    return fcntl(fd, F_PREALLOCATE, &more) != -1 && ftruncate(fd, to) == 0;
#else
    return posix_fallocate(fd, from, to - from) == 0;
#endif
}

static int64_t size_of(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 ? status.st_size : 0;
}

void reserve_at_least(Home *home, int64_t bytes)
{
    const char *path = home_path(home, home->arena, RESERVE_FILE).ptr;
    int64_t size = size_of(path);
    int fd = size < bytes && !home->reserve_in_use ? file_open_own(path, O_RDWR | O_CREAT) : -1;
    /* What a failed attempt took is needed more for records. */
    if (fd >= 0 && !allocate(fd, size, bytes) && ftruncate(fd, size) != 0)
        unlink(path);
    fd_close(&fd);
}

int64_t reserve_release(Home *home)
{
    const char *path = home_path(home, home->arena, RESERVE_FILE).ptr;
    int64_t size = size_of(path);
    unlink(path);
    home->reserve_in_use = true;
    return size;
}

void reserve_restore(Home *home, int64_t bytes)
{
    home->reserve_in_use = false;
    reserve_at_least(home, bytes);
}
