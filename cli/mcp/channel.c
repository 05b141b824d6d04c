#include "cli/mcp/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/system/file.h"

extern char **environ; /* NOLINT(readability-redundant-declaration): not on every system */

enum { READ_SIZE = 64 << 10 };

static bool open_pipe(int ends[2])
{
    return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
}

/* Returns 0, or the errno that kept it from starting. */
static int spawn(char **arguments, int input, int output, bool merged, pid_t *id)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (merged)
        posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    int cause = posix_spawnp(id, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

/* A handler, since SIG_IGN would pass to the children. */
static void let_write_fail(int number)
{
    (void)number;
}

bool child_start(Arena *arena, const StrList *command, bool merged, Child *child, Error *error)
{
    char **arguments = (char **)arena_array(arena, command->count + 1, sizeof(char *));
    for (size_t i = 0; i < command->count; i++)
        arguments[i] = (char *)arena_cstr(arena, command->items[i]);
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = let_write_fail}, NULL);
    int in[2] = {-1, -1}, out[2] = {-1, -1};
    int cause = open_pipe(in) && open_pipe(out)
                    ? spawn(arguments, in[0], out[1], merged, &child->id)
                    : errno;
    fd_close(&in[0]);
    fd_close(&out[1]);
    child->input = in[1];
    child->output = out[0];
    if (!cause)
        return true;
    fd_close(&child->input);
    fd_close(&child->output);
    errno = cause;
    return fail_errno(error, "cannot run %s", arguments[0]);
}

int child_status(const Child *child, bool wait)
{
    int status = 0;
    pid_t ended;
    while ((ended = waitpid(child->id, &status, wait ? 0 : WNOHANG)) < 0 && errno == EINTR)
        continue;
    if (ended <= 0)
        return ended == 0 ? -1 : 127;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

Channel channel_new(Arena *arena, int fd)
{
    return (Channel){.fd = fd, .bytes = buf_new(arena)};
}

static void drop_done(Channel *channel)
{
    size_t backlog = channel_backlog(channel);
    if (channel->done == 0 || channel->done < backlog)
        return;
    memmove(channel->bytes.ptr, channel->bytes.ptr + channel->done, backlog);
    channel->bytes.len = backlog;
    channel->done = 0;
}

void channel_read(Channel *channel)
{
    drop_done(channel);
    ssize_t count = read(channel->fd, buf_reserve(&channel->bytes, READ_SIZE), READ_SIZE);
    if (count > 0) {
        channel->bytes.len += (size_t)count;
    } else if (count == 0 || (errno != EINTR && errno != EAGAIN)) {
        buf_add_char(&channel->bytes, '\n');
        fd_close(&channel->fd);
    }
}

bool channel_line(Channel *channel, Str *line, bool *too_long)
{
    Str rest = str_skip((Str){channel->bytes.ptr, channel->bytes.len}, channel->done);
    size_t end = str_find_char(str_skip(rest, channel->searched), '\n');
    bool whole = end != STR_NOT_FOUND;
    channel->searched = whole ? channel->searched + end : rest.len;
    channel->overflowed |= channel->searched > (size_t)MESSAGE_LIMIT_MIB << 20;
    *too_long = channel->overflowed;
    *line = str_take(rest, *too_long ? 0 : channel->searched);
    if (whole || *too_long) {
        channel->done += channel->searched + whole;
        channel->searched = 0;
        channel->overflowed = !whole;
    }
    return whole;
}

/* In pieces that poll() vouches for, since O_NONBLOCK would change a descriptor that we share. */
void channel_write(Channel *channel)
{
    struct pollfd watched = {.fd = channel->fd, .events = POLLOUT};
    while (channel->fd >= 0 && channel_backlog(channel) && poll(&watched, 1, 0) > 0) {
        size_t size = channel_backlog(channel) < PIPE_BUF ? channel_backlog(channel) : PIPE_BUF;
        ssize_t count = write(channel->fd, channel->bytes.ptr + channel->done, size);
        if (count >= 0)
            channel->done += (size_t)count;
        else if (errno != EINTR && errno != EAGAIN)
            fd_close(&channel->fd);
    }
    if (channel->fd < 0)
        channel->done = channel->bytes.len;
    drop_done(channel);
}
