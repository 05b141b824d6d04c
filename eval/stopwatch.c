/* Times whole processes, from spawn to exit, with as little of its own in the figure as can be.
 *
 * Reads one run a line: HOOKTALLY_HOME, HOOKTALLY_POLICY, the program, and its standard input, with
 * tabs between. Prints for each: microseconds, exit status, peak KiB, page faults. */
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int time_run(char *program, const char *input)
{
    extern char **environ;
    int ends[2];
    if (pipe(ends) != 0)
        return 1;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    posix_spawn_file_actions_addclose(&actions, ends[1]);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child = 0;
    double start = now_us();
    int failure = posix_spawn(&child, program, &actions, NULL, (char *[]){program, NULL}, environ);
    close(ends[0]);
    ssize_t sent = failure ? -1 : write(ends[1], input, strlen(input));
    close(ends[1]);
    int status = 0;
    struct rusage usage = {0};
    if (sent < 0 || wait4(child, &status, 0, &usage) < 0)
        return 1;
    printf("%.1f %d %ld %ld\n", now_us() - start, WIFEXITED(status) ? WEXITSTATUS(status) : -1,
           usage.ru_maxrss, usage.ru_minflt);
    return posix_spawn_file_actions_destroy(&actions);
}

int main(void)
{
    signal(SIGPIPE, SIG_IGN);
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        char *rest = line, *home = strsep(&rest, "\t"), *policy = strsep(&rest, "\t");
        char *program = strsep(&rest, "\t");
        if (!rest || setenv("HOOKTALLY_HOME", home, 1) || setenv("HOOKTALLY_POLICY", policy, 1) ||
            time_run(program, rest)) {
            perror(program);
            return 1;
        }
    }
    free(line);
    return 0;
}
