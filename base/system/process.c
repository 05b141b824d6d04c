#include "base/system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/text/buf.h"

extern char **environ; /* NOLINT(readability-redundant-declaration): not on every system */

/* The first three are numbered as the program's descriptors. The last reports a failed exec. */
enum { PIPE_INPUT, PIPE_OUTPUT, PIPE_ERRORS, PIPE_START, PIPE_COUNT };
enum { READ_END, WRITE_END };
enum { MOST_RUNNING = 256, READ_SIZE = 64 << 10, EXIT_CHECK_MS = 50 };
/* A program that has closed its streams is usually gone within microseconds. */
enum { QUICK_CHECKS = 200, QUICK_CHECK_US = 50 };

typedef struct {
    pid_t id;
    int pipes[PIPE_COUNT][2];
    Str unsent;
    Buf output, errors;
    int quick_checks;
} Child;

/* Held from pipe() to fork(), so that no other thread's child inherits our descriptors. */
static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
static _Atomic pid_t running[MOST_RUNNING];

static void end_with_children(int number)
{
    for (size_t i = 0; i < MOST_RUNNING; i++) {
        pid_t id = running[i];
        if (id > 0)
            kill(-id, SIGKILL);
    }
    signal(number, SIG_DFL);
    raise(number);
}

/* Leaves alone a signal that is ignored or has a handler. */
static void watch_signals(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            signal(endings[i], end_with_children);
    }
}

static void replace_running(pid_t old, pid_t new)
{
    for (size_t i = 0; i < MOST_RUNNING; i++) {
        pid_t expected = old;
        if (atomic_compare_exchange_strong(&running[i], &expected, new))
            return;
    }
}

void process_add_words(Arena *arena, StrList *arguments, const char *words)
{
    for (Str rest = str_from(words), word; str_next(&rest, ' ', &word);)
        str_list_add(arena, arguments, word);
}

static char **as_vector(Arena *arena, const StrList *list)
{
    char **vector = (char **)arena_array(arena, list->count + 1, sizeof(char *));
    for (size_t i = 0; i < list->count; i++)
        vector[i] = (char *)arena_cstr(arena, list->items[i]);
    return vector;
}

static Str variable_name(Str assignment)
{
    return str_take(assignment, str_find_char(assignment, '='));
}

static char **changed_environment(Arena *arena, const StrList *changes)
{
    StrList changed = {0}, all = {0};
    for (size_t i = 0; i < changes->count; i++) {
        str_list_add(arena, &changed, variable_name(changes->items[i]));
        if (str_has_char(changes->items[i], '='))
            str_list_add(arena, &all, changes->items[i]);
    }
    for (char **entry = environ; *entry; entry++)
        if (!str_list_has(&changed, variable_name(str_from(*entry))))
            str_list_add(arena, &all, str_from(*entry));
    return as_vector(arena, &all);
}

/* Both ends are above the standard streams, even if those are closed. */
static bool open_pipe(int ends[2])
{
    int opened[2];
    if (pipe(opened) != 0)
        return false;
    for (int i = 0; i < 2; i++) {
        ends[i] = fcntl(opened[i], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(opened[i]);
    }
    return ends[READ_END] >= 0 && ends[WRITE_END] >= 0;
}

static _Noreturn void become(const Child *child, char **arguments, char **variables,
                             const char *folder)
{
    setsid();
    signal(SIGPIPE, SIG_DFL);
    dup2(child->pipes[PIPE_INPUT][READ_END], STDIN_FILENO);
    dup2(child->pipes[PIPE_OUTPUT][WRITE_END], STDOUT_FILENO);
    dup2(child->pipes[PIPE_ERRORS][WRITE_END], STDERR_FILENO);
    environ = variables;
    if (!folder[0] || chdir(folder) == 0)
        execvp(arguments[0], arguments);
    int cause = errno;
    fd_write(child->pipes[PIPE_START][WRITE_END], (Str){(const char *)&cause, sizeof cause});
    _exit(127);
}

/* Returns 0, or the errno that kept the program from starting. */
static int start(Child *child, Arena *arena, const ProcessRequest *request)
{
    char **arguments = as_vector(arena, &request->arguments);
    char **variables = changed_environment(arena, &request->environment);
    const char *folder = arena_cstr(arena, request->folder);

    pthread_mutex_lock(&starting);
    watch_signals();
    bool piped = true;
    for (int i = 0; piped && i < PIPE_COUNT; i++)
        piped = open_pipe(child->pipes[i]);
    child->id = piped ? fork() : -1;
    if (child->id == 0)
        become(child, arguments, variables, folder);
    int cause = child->id < 0 ? errno : 0;
    /* The input's read end stays open, so that writing can never raise SIGPIPE. */
    for (int i = PIPE_OUTPUT; i < PIPE_COUNT; i++)
        fd_close(&child->pipes[i][WRITE_END]);
    pthread_mutex_unlock(&starting);
    if (child->id < 0)
        return cause;

    replace_running(0, child->id);
    fcntl(child->pipes[PIPE_INPUT][WRITE_END], F_SETFL, O_NONBLOCK);
    while (read(child->pipes[PIPE_START][READ_END], &cause, sizeof cause) < 0 && errno == EINTR)
        continue;
    return cause;
}

static void collect(int *fd, Buf *into)
{
    ssize_t count = read(*fd, buf_reserve(into, READ_SIZE), READ_SIZE);
    if (count > 0)
        into->len += (size_t)count;
    else if (count == 0 || errno != EINTR)
        fd_close(fd);
}

/* Moves whatever is ready within `wait_ms`, and says whether anything was. */
static bool exchange(Child *child, int wait_ms)
{
    int *input = &child->pipes[PIPE_INPUT][WRITE_END];
    if (!child->unsent.len)
        fd_close(input);
    struct pollfd watched[] = {{*input, POLLOUT, 0},
                               {child->pipes[PIPE_OUTPUT][READ_END], POLLIN, 0},
                               {child->pipes[PIPE_ERRORS][READ_END], POLLIN, 0}};
    bool about_to_exit = watched[PIPE_OUTPUT].fd < 0 && watched[PIPE_ERRORS].fd < 0;
    if (about_to_exit && wait_ms && child->quick_checks++ < QUICK_CHECKS) {
        clock_sleep_us(QUICK_CHECK_US);
        return false;
    }
    if (poll(watched, COUNT_OF(watched), wait_ms) <= 0)
        return false;
    if (watched[PIPE_INPUT].revents) {
        ssize_t count = write(*input, child->unsent.ptr, child->unsent.len);
        child->unsent = str_skip(child->unsent, count > 0 ? (size_t)count : 0);
    }
    if (watched[PIPE_OUTPUT].revents)
        collect(&child->pipes[PIPE_OUTPUT][READ_END], &child->output);
    if (watched[PIPE_ERRORS].revents)
        collect(&child->pipes[PIPE_ERRORS][READ_END], &child->errors);
    Buf *errors = &child->errors;
    if (errors->len > 2 * PROCESS_ERRORS_KEPT) {
        memmove(errors->ptr, errors->ptr + errors->len - PROCESS_ERRORS_KEPT, PROCESS_ERRORS_KEPT);
        errors->len = PROCESS_ERRORS_KEPT;
    }
    return true;
}

/* Leaves it unreaped, so that its id cannot pass to another process while we may still kill it. */
static bool has_exited(const Child *child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

/* Returns 0 once the program has exited, even if one that it started holds its streams open. */
static int attend(Child *child, const ProcessRequest *request)
{
    size_t limit = request->output_limit ? request->output_limit : PROCESS_DEFAULT_OUTPUT_LIMIT;
    int64_t began_ms = clock_steady_ms();
    for (;;) {
        bool exited = has_exited(child);
        bool moved = exchange(child, exited ? 0 : EXIT_CHECK_MS);
        if (child->output.len > limit)
            return EFBIG;
        if (exited && !moved)
            return 0;
        if (request->timeout_ms && clock_steady_ms() - began_ms > request->timeout_ms)
            return ETIMEDOUT;
    }
}

static int reap(const Child *child, bool by_force)
{
    if (by_force)
        kill(-child->id, SIGKILL);
    replace_running(child->id, 0);
    int status = 0;
    while (waitpid(child->id, &status, 0) < 0 && errno == EINTR)
        continue;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

static bool explain(const ProcessRequest *request, int cause, Error *error)
{
    Str program = request->title.len ? request->title : request->arguments.items[0];
    if (cause == ETIMEDOUT)
        error_set(error, "%.*s timed out after %g s", STR_ARG(program),
                  (double)request->timeout_ms / SECOND_MS);
    else if (cause == EFBIG)
        error_set(error, "%.*s printed too much", STR_ARG(program));
    else
        error_set(error, "cannot run %.*s: %s", STR_ARG(program), strerror(cause));
    if (error)
        error->code = cause;
    return false;
}

bool process_run(Arena *arena, const ProcessRequest *request, ProcessResult *result, Error *error)
{
    Child child = {.unsent = request->input, .output = buf_new(arena), .errors = buf_new(arena)};
    memset(child.pipes, -1, sizeof child.pipes);
    int cause = start(&child, arena, request);
    if (!cause)
        cause = attend(&child, request);
    result->status = child.id > 0 ? reap(&child, cause != 0) : 127;
    result->output = buf_str(&child.output);
    result->errors = buf_str(&child.errors);
    for (int i = 0; i < PIPE_COUNT; i++) {
        fd_close(&child.pipes[i][READ_END]);
        fd_close(&child.pipes[i][WRITE_END]);
    }
    return !cause || explain(request, cause, error);
}
