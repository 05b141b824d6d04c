/* Stands between the product and the system in build/rig. The linker prefers the functions here
 * to those in libraries.
 *
 *   RIG_FAULT=CALL:N:EFFECT  CALL is write, sync, rename, truncate or any; the N-th such call fails
 *                            ("N+": every one from then on). EFFECT is eio, enospc, erofs, short
 *                            (half is written, then ENOSPC), kill (half is written, then SIGKILL),
 *                            stop (SIGSTOP) or crash (SIGSEGV). Standard streams are left alone.
 *   RIG_FIRED=FILE           created when the fault fires, so a sweep knows when it is done
 *   RIG_MANAGED=FOLDER       stands for /etc/hooktally
 *   RIG_CLOCK_SHIFT=SECONDS  moves the wall clock */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/system/clock.h"
#include "base/system/places.h"

/* The C library's function of that name. */
#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

/* The effect that is due at this call; empty if none. */
static Str due(const char *call)
{
    static int64_t calls;
    Str rest = environment("RIG_FAULT"), wanted = {0}, when = {0};
    if (!str_next(&rest, ':', &wanted) || !str_next(&rest, ':', &when) ||
        !(str_is(wanted, call) || str_is(wanted, "any")))
        return STR("");
    bool lasting = str_ends(when, STR("+"));
    int64_t first = 0;
    str_to_int(str_take(when, when.len - lasting), &first);
    if (++calls < first || (calls > first && !lasting))
        return STR("");
    Str fired = environment("RIG_FIRED");
    if (fired.len)
        close(open(fired.ptr, O_WRONLY | O_CREAT, 0600));
    return rest;
}

static bool strikes(Str effect)
{
    if (str_in(effect, "kill stop crash"))
        raise(str_is(effect, "kill") ? SIGKILL : str_is(effect, "stop") ? SIGSTOP : SIGSEGV);
    if (!str_in(effect, "eio erofs enospc short"))
        return false;
    errno = str_is(effect, "eio") ? EIO : str_is(effect, "erofs") ? EROFS : ENOSPC;
    return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved names. */
ssize_t write(int fd, const void *bytes, size_t count)
{
    Str effect = fd > STDERR_FILENO ? due("write") : STR("");
    if (str_in(effect, "short kill") && REAL(write)(fd, bytes, count / 2) < 0)
        return -1;
    return strikes(effect) ? -1 : REAL(write)(fd, bytes, count);
}

ssize_t pwrite(int fd, const void *bytes, size_t count, off_t offset)
{
    Str effect = due("write");
    if (str_in(effect, "short kill") && REAL(pwrite)(fd, bytes, count / 2, offset) < 0)
        return -1;
    return strikes(effect) ? -1 : REAL(pwrite)(fd, bytes, count, offset);
}

#ifndef __APPLE__
int fdatasync(int fd)
{
    return strikes(due("sync")) ? -1 : REAL(fdatasync)(fd);
}
#endif

int fsync(int fd)
{
    return strikes(due("sync")) ? -1 : REAL(fsync)(fd);
}

int rename(const char *from, const char *to)
{
    return strikes(due("rename")) ? -1 : REAL(rename)(from, to);
}

int renameat(int from_folder, const char *from, int to_folder, const char *to)
{
    return strikes(due("rename")) ? -1 : REAL(renameat)(from_folder, from, to_folder, to);
}

int ftruncate(int fd, off_t length)
{
    return strikes(due("truncate")) ? -1 : REAL(ftruncate)(fd, length);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* Never the machine's own. */
Str place_managed(void)
{
    Str folder = environment("RIG_MANAGED");
    return folder.len ? folder : STR("/nonexistent/hooktally");
}

int64_t clock_now_ms(void)
{
    int64_t shift = 0;
    struct timespec now = {0};
    str_to_int(environment("RIG_CLOCK_SHIFT"), &shift);
    clock_gettime(CLOCK_REALTIME, &now);
    return (now.tv_sec + shift) * SECOND_MS + now.tv_nsec / 1000000;
}
