#include "base/system/detach.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/system/file.h"

static void close_from(int first)
{
#if defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 234
    closefrom(first);
#else
    for (int fd = first; fd < 4096; fd++)
        close(fd);
#endif
}

static _Noreturn void become(const Detached *program, int input)
{
    int null = open("/dev/null", O_WRONLY);
    if (setsid() < 0 || dup2(input, STDIN_FILENO) < 0 || dup2(null, STDOUT_FILENO) < 0 ||
        dup2(null, STDERR_FILENO) < 0)
        _exit(127);
    close_from(STDERR_FILENO + 1);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    for (size_t i = 0; i < program->environment.count; i++)
        putenv((char *)program->environment.items[i].ptr);
    execv(program->argv[0], (char *const *)program->argv);
    _exit(127);
}

bool detach(const Detached *program, Error *error)
{
    int ends[2];
    if (access(program->argv[0], X_OK) != 0 || pipe(ends) != 0)
        return fail_errno(error, "cannot start %s", program->argv[0]);
    /* The pipe holds this much without a reader. */
    bool filled = fd_write(ends[1], str_take(program->input, DETACHED_INPUT_LIMIT));
    fd_close(&ends[1]);
    pid_t child = filled ? fork() : -1;
    if (child == 0)
        become(program, ends[0]);
    fd_close(&ends[0]);
    return child > 0 || fail_errno(error, "cannot start %s", program->argv[0]);
}

bool detach_self(int kept)
{
    if (fork() != 0)
        return false;
    int null = open("/dev/null", O_RDWR), first_free = STDERR_FILENO + 1;
    if (setsid() < 0 || dup2(null, STDIN_FILENO) < 0 || dup2(null, STDOUT_FILENO) < 0 ||
        dup2(null, STDERR_FILENO) < 0)
        _exit(127);
    if (kept >= 0 && dup2(kept, first_free) >= 0)
        fcntl(first_free++, F_SETFD, FD_CLOEXEC);
    close_from(first_free);
    return true;
}
