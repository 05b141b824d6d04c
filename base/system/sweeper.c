#include "base/system/sweeper.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/system/file.h"

enum { MOST_OPEN = 256 };

/* Nobody writes to the pipe, so reading returns only when the parent has gone. */
static _Noreturn void sweep(int ends[2], const char *path)
{
    setsid();
    close(ends[1]);
    dup2(ends[0], STDIN_FILENO);
    /* A lock or a pager's pipe must not stay open here. */
    for (int fd = STDOUT_FILENO; fd < MOST_OPEN; fd++)
        close(fd);
    char nothing;
    if (read(STDIN_FILENO, &nothing, 1) == 0)
        folder_remove(path, NULL);
    _exit(0);
}

Sweeper sweeper_start(const char *path)
{
    int ends[2];
    if (pipe(ends) != 0)
        return (Sweeper){0};
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    /* The child keeps every signal blocked: what ends the parent is often sent to both. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    pid_t pid = fork();
    if (pid == 0)
        sweep(ends, path);
    sigprocmask(SIG_SETMASK, &before, NULL);
    close(ends[0]);
    if (pid > 0)
        return (Sweeper){pid, ends[1]};
    close(ends[1]);
    return (Sweeper){0};
}

void sweeper_call_off(Sweeper *sweeper)
{
    if (!sweeper->pid)
        return;
    kill(sweeper->pid, SIGKILL);
    waitpid(sweeper->pid, NULL, 0);
    close(sweeper->lifeline);
    *sweeper = (Sweeper){0};
}
