#include "hooks/guard.h"

#include <signal.h>
#include <unistd.h>

#include "base/error.h"
#include "base/system/file.h"

static volatile sig_atomic_t failure_status;

static void give_up(int signal_number)
{
    fd_write(
        STDERR_FILENO,
        signal_number == SIGALRM
            ? STR("hooktally: ran out of time; try a smaller call, or run `hooktally doctor`\n")
            : STR("hooktally: stopped by a signal; try again, or run `hooktally doctor`\n"));
    _exit(failure_status);
}

void guard_process(int status, unsigned deadline_seconds)
{
    static const int fatal_signals[] = {SIGALRM, SIGSEGV, SIGBUS, SIGABRT, SIGILL,  SIGFPE, SIGTRAP,
                                        SIGSYS,  SIGTERM, SIGINT, SIGHUP,  SIGQUIT, SIGXCPU};
    static char spare_stack[64 << 10]; /* for when the real one has overflowed */
    failure_status = status;
    fatal_set_status(status);
#ifndef HOOKTALLY_SANITIZE /* which brings a stack of its own, and wants it back */
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
#else
    (void)spare_stack;
#endif
    struct sigaction action = {.sa_handler = give_up, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaction(fatal_signals[i], &action, NULL);
    /* These two become errors of the write that caused them. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* An inherited mask would take the deadline away. */
    sigprocmask(SIG_SETMASK, &action.sa_mask, NULL);
    alarm(deadline_seconds);
    fd_occupy_standard_streams();
}
