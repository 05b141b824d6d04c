#include "cli/mcp/serve.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/text/text.h"
#include "cli/mcp/channel.h"
#include "cli/verb.h"

/* Servers print stray lines and then answer all the same, above all while they start. */
enum { ANSWER_AFTER_RUBBISH_MS = 5000, FIRST_ANSWER_AFTER_RUBBISH_MS = 15000 };
/* Once the client has left, a server has this long for each answer that it owes, and then to exit.
 * After that it gets SIGTERM, and after as long again SIGKILL. */
enum { LAST_ANSWER_MS = 10000, EXIT_MS = 2000 };
/* We stop listening to a side while this much of what it sent is still to be passed on. */
enum { MOST_BACKLOG = 16 << 20 };
enum { RUBBISH_SHOWN = 120, MOST_LAST_READS = 64 };

typedef struct {
    Relay relay;
    Child server;
    Channel from_client, to_client, from_server, to_server;
    Arena scratch;
    int status;                       /* the server's; -1 while it runs */
    int signals_sent;                 /* to the server */
    int64_t exit_by_ms, answer_by_ms; /* 0 for no deadline */
    Error rubbish;                    /* the latest, in words */
} Serving;

/* A signal's number is written here, which wakes poll(). */
static int signal_pipe[2] = {-1, -1};

static void note_signal(int number)
{
    int saved = errno;
    char byte = (char)number;
    fd_write(signal_pipe[1], (Str){&byte, 1});
    errno = saved;
}

static bool watch_signals(Error *error)
{
    static const int watched[] = {SIGCHLD, SIGTERM, SIGINT, SIGHUP};
    if (pipe(signal_pipe) != 0)
        return fail_errno(error, "cannot make a pipe");
    for (size_t i = 0; i < COUNT_OF(signal_pipe); i++) {
        fcntl(signal_pipe[i], F_SETFD, FD_CLOEXEC);
        fcntl(signal_pipe[i], F_SETFL, O_NONBLOCK);
    }
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(watched); i++)
        sigaction(watched[i], &action, NULL);
    return true;
}

static void signal_server(Serving *serving)
{
    kill(serving->server.id, serving->signals_sent++ ? SIGKILL : SIGTERM);
    serving->exit_by_ms = clock_steady_ms() + EXIT_MS;
}

static void take_signals(Serving *serving)
{
    char numbers[64];
    ssize_t count = read(signal_pipe[0], numbers, sizeof numbers);
    for (ssize_t i = 0; i < count; i++)
        if (numbers[i] != SIGCHLD && !serving->signals_sent) {
            fd_close(&serving->from_client.fd);
            signal_server(serving);
        }
    serving->status = child_status(&serving->server, false);
}

static void hear_client(Serving *serving)
{
    channel_read(&serving->from_client);
    Str line;
    for (bool too_long; channel_line(&serving->from_client, &line, &too_long);) {
        if (too_long)
            relay_refuse(&serving->relay,
                         arena_format(&serving->scratch, "the message is over the limit of %d MiB",
                                      MESSAGE_LIMIT_MIB));
        relay_from_client(&serving->relay, &serving->scratch, line);
        arena_reset(&serving->scratch);
        channel_write(&serving->to_server);
    }
}

static void note_rubbish(Serving *serving, Str line, bool too_long)
{
    if (too_long)
        error_set(&serving->rubbish, "the server sent a line of over %d MiB", MESSAGE_LIMIT_MIB);
    else
        error_set(&serving->rubbish, "the server sent a line that is no JSON-RPC message (%.*s)",
                  STR_ARG(text_line(&serving->scratch, line, RUBBISH_SHOWN)));
    trouble(&serving->rubbish);
    relay_doubt(&serving->relay);
}

static void hear_server(Serving *serving)
{
    Relay *relay = &serving->relay;
    channel_read(&serving->from_server);
    Str line;
    for (bool too_long; channel_line(&serving->from_server, &line, &too_long);) {
        size_t sent = serving->to_client.bytes.len;
        if (too_long || !relay_from_server(relay, &serving->scratch, line))
            note_rubbish(serving, line, too_long);
        else if (serving->to_client.bytes.len > sent)
            serving->answer_by_ms = 0; /* it is still at work */
        arena_reset(&serving->scratch);
        channel_write(&serving->to_client);
    }
}

static bool is_ending(const Serving *serving)
{
    return serving->from_client.fd < 0 || serving->to_client.fd < 0 ||
           serving->from_server.fd < 0 || serving->to_server.fd < 0;
}

static void set_deadlines(Serving *serving, bool advanced)
{
    const Relay *relay = &serving->relay;
    int64_t now_ms = clock_steady_ms();
    if (!relay->doubted)
        serving->answer_by_ms = 0;
    else if (!serving->answer_by_ms)
        serving->answer_by_ms =
            now_ms + (relay->has_spoken ? ANSWER_AFTER_RUBBISH_MS : FIRST_ANSWER_AFTER_RUBBISH_MS);
    if (is_ending(serving) && !serving->signals_sent && (advanced || !serving->exit_by_ms))
        serving->exit_by_ms =
            now_ms + (relay->awaited && serving->from_server.fd >= 0 ? LAST_ANSWER_MS : EXIT_MS);
}

static void meet_deadlines(Serving *serving)
{
    int64_t now_ms = clock_steady_ms();
    if (serving->answer_by_ms && now_ms >= serving->answer_by_ms) {
        relay_give_up(&serving->relay, &serving->scratch, true,
                      arena_format(&serving->scratch,
                                   "%s and no answer; it may still carry out the request",
                                   serving->rubbish.message));
        serving->answer_by_ms = 0;
    }
    if (serving->exit_by_ms && now_ms >= serving->exit_by_ms && serving->status < 0)
        signal_server(serving);
}

static int time_to_deadline(const Serving *serving)
{
    int64_t first = serving->exit_by_ms, other = serving->answer_by_ms;
    if (!first || (other && other < first))
        first = other;
    int64_t left = first - clock_steady_ms();
    return !first ? -1 : left > 0 ? (int)left : 0;
}

static struct pollfd to_read(const Channel *channel, const Channel *onward)
{
    return (struct pollfd){channel_backlog(onward) < MOST_BACKLOG ? channel->fd : -1, POLLIN, 0};
}

static struct pollfd to_write(const Channel *channel)
{
    return (struct pollfd){channel_backlog(channel) ? channel->fd : -1, POLLOUT, 0};
}

static void take_turn(Serving *serving)
{
    enum { CLIENT, SERVER, SIGNALS };
    struct pollfd watched[] = {to_read(&serving->from_client, &serving->to_server),
                               to_read(&serving->from_server, &serving->to_client),
                               {signal_pipe[0], POLLIN, 0},
                               to_write(&serving->to_client),
                               to_write(&serving->to_server)};
    poll(watched, COUNT_OF(watched), time_to_deadline(serving));
    size_t awaited = serving->relay.awaited;
    if (watched[SERVER].revents)
        hear_server(serving);
    set_deadlines(serving, serving->relay.awaited < awaited);
    meet_deadlines(serving);
    if (watched[CLIENT].revents)
        hear_client(serving);
    if (watched[SIGNALS].revents)
        take_signals(serving);
    channel_write(&serving->to_client);
    channel_write(&serving->to_server);
    if (is_ending(serving) && !channel_backlog(&serving->to_server))
        fd_close(&serving->to_server.fd);
    set_deadlines(serving, false);
}

/* Without waiting for the end, since the server's own children may keep its output open. */
static void hear_last(Serving *serving, const Channel *channel, void (*hear)(Serving *))
{
    for (int i = 0; i < MOST_LAST_READS && poll(&(struct pollfd){channel->fd, POLLIN, 0}, 1, 0) > 0;
         i++)
        hear(serving);
}

static bool finish(Serving *serving, Arena *arena, Error *error)
{
    Relay *relay = &serving->relay;
    hear_last(serving, &serving->from_server, hear_server);
    bool all_answered = relay->awaited == 0;
    relay->gone = serving->signals_sent
                      ? STR("the server was stopped before it had answered")
                      : arena_format(arena, "the server ended with status %d", serving->status);
    if (relay->doubted)
        relay->gone = arena_format(arena, "%s, and %s", serving->rubbish.message, relay->gone.ptr);
    relay_give_up(relay, &serving->scratch, false, relay->gone);
    hear_last(serving, &serving->from_client, hear_client);
    Channel *last = &serving->to_client;
    while (channel_backlog(last) && last->fd >= 0 &&
           poll(&(struct pollfd){last->fd, POLLOUT, 0}, 1, LAST_ANSWER_MS) != 0)
        channel_write(last);
    bool client_left = serving->from_client.fd < 0 || last->fd < 0;
    return (client_left && all_answered && (serving->status == 0 || serving->signals_sent)) ||
           fail(error, "%s", relay->gone.ptr);
}

bool mcp_serve(Arena *arena, const StrList *command, RelayGate gate, Error *error)
{
    /* Copies, so that closing them frees no standard number for a child's pipe to take. */
    int input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (input < 0 || output < 0)
        return fail_errno(error, "cannot use standard input and output");
    Serving serving = {.status = -1};
    if (!watch_signals(error) || !child_start(arena, command, false, &serving.server, error))
        return false;
    serving.from_client = channel_new(arena, input);
    serving.to_client = channel_new(arena, output);
    serving.from_server = channel_new(arena, serving.server.output);
    serving.to_server = channel_new(arena, serving.server.input);
    serving.relay = (Relay){
        .gate = gate, .to_client = &serving.to_client.bytes, .to_server = &serving.to_server.bytes};
    while (serving.status < 0)
        take_turn(&serving);
    bool ended_well = finish(&serving, arena, error);
    relay_free(&serving.relay);
    arena_free(&serving.scratch);
    return ended_well;
}
