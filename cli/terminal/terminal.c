#include "cli/terminal/terminal.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/system/path.h"
#include "base/system/places.h"
#include "base/text/text.h"
#include "cli/terminal/columns.h"

extern char **environ;

enum { USUAL_WIDTH = 80, LEAST_WIDTH = 20, NARROWEST_TEXT = 15, LONGEST_TEXT = 1 << 16 };

#define STYLE_END "\x1b[m"

typedef struct {
    bool known, is_terminal, colour;
    size_t width;
} Screen;

static volatile sig_atomic_t pager_pid, closed_pipe_status;

static size_t measure_width(bool is_terminal)
{
    int64_t columns = 0;
    struct winsize size = {0};
    if (!str_to_int(environment("COLUMNS"), &columns) || columns <= 0) {
        if (!is_terminal)
            return TERMINAL_UNBOUNDED;
        columns =
            ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_WIDTH;
    }
    if (columns > TERMINAL_UNBOUNDED)
        return TERMINAL_UNBOUNDED;
    return columns < LEAST_WIDTH ? LEAST_WIDTH : (size_t)columns;
}

/* Remembered, because a pager later takes the terminal's place. */
static const Screen *screen(void)
{
    static Screen seen;
    if (!seen.known) {
        seen.known = true;
        seen.is_terminal = isatty(STDOUT_FILENO);
        seen.colour = seen.is_terminal && environment("NO_COLOR").len == 0 &&
                      !str_is(environment("TERM"), "dumb");
        seen.width = measure_width(seen.is_terminal);
    }
    return &seen;
}

size_t terminal_width(void)
{
    return screen()->width;
}

/* Only the basic colours, which each theme keeps readable. Empty if nothing is to be sent. */
static const char *style_start(Style style)
{
    static const char *const codes[] = {"",         "\x1b[1m",  "\x1b[2m",  "\x1b[36m",
                                        "\x1b[32m", "\x1b[33m", "\x1b[35m", "\x1b[31m"};
    return screen()->colour ? codes[style] : "";
}

void buf_add_styled(Buf *out, Style style, Str text)
{
    Str start = str_from(text.len ? style_start(style) : "");
    buf_add(out, start);
    buf_add(out, text);
    buf_add(out, start.len ? STR(STYLE_END) : start);
}

const char *styled(Arena *arena, Style style, Str text)
{
    Buf out = buf_new(arena);
    buf_add_styled(&out, style, text);
    return buf_str(&out).ptr;
}

void print_styled(Style style, const char *format, ...)
{
    const char *start = style_start(style);
    va_list arguments;
    va_start(arguments, format);
    fputs(start, stdout);
    vprintf(format, arguments);
    fputs(*start ? STYLE_END : "", stdout);
    va_end(arguments);
}

void print_hanging(int indent, Style style, Str text)
{
    Arena scratch = {0};
    size_t width = terminal_width();
    size_t room = width > (size_t)indent + NARROWEST_TEXT ? width - (size_t)indent : NARROWEST_TEXT;
    Str rest = text_line(&scratch, text, LONGEST_TEXT);
    puts(styled(&scratch, style, columns_next_line(&rest, room)));
    while (rest.len)
        printf("%*s%s\n", indent, "", styled(&scratch, style, columns_next_line(&rest, room)));
    arena_free(&scratch);
}

void print_wrapped(int indent, Style style, Str text)
{
    if (str_trim(text).len == 0)
        return;
    printf("%*s", indent, "");
    print_hanging(indent, style, text);
}

void print_json_line(Str json)
{
    Arena scratch = {0};
    Str line = text_visible_json(&scratch, json);
    fwrite(line.ptr, 1, line.len, stdout);
    putchar('\n');
    arena_free(&scratch);
}

Style style_of_decision(Str decision)
{
    if (str_is(decision, "deny"))
        return STYLE_BAD;
    if (str_is(decision, "review"))
        return STYLE_HELD;
    return str_is(decision, "flag") ? STYLE_FLAG : STYLE_DIM;
}

/* Safe in a signal handler. */
static void wait_for_pager(void)
{
    if (!pager_pid)
        return;
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    waitpid(pager_pid, NULL, 0);
}

static void finish_paging(void)
{
    fflush(stdout);
    wait_for_pager();
}

static void leave_on_signal(int number)
{
    wait_for_pager();
    _exit(number == SIGPIPE ? closed_pipe_status : 128 + number);
}

void terminal_on_closed_pipe(int status)
{
    closed_pipe_status = status;
    signal(SIGPIPE, leave_on_signal);
}

static bool is_installed(const char *program)
{
    Arena arena = {0};
    bool found = false;
    for (Str rest = environment("PATH"), folder; !found && str_next(&rest, ':', &folder);)
        found = access(path_join(&arena, folder, str_from(program)).ptr, X_OK) == 0;
    arena_free(&arena);
    return found;
}

/* A variable that is set but empty turns paging off. */
static const char *pager_command(void)
{
    const char *command = getenv("HOOKTALLY_PAGER");
    if (!command)
        command = getenv("PAGER");
    if (!command)
        command = is_installed("less") ? "less" : "";
    return str_is(str_from(command), "cat") || !*command ? NULL : command;
}

static pid_t start_pager(const char *command, int input)
{
    /* Leave at once if it all fits, pass colour through, and keep the text on the screen. */
    setenv("LESS", "FRX", 0);
    setenv("LV", "-c", 0);
    setenv("LESSCHARSET", "utf-8", 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    char *words[] = {"sh", "-c", (char *)command, NULL};
    pid_t pid = 0;
    bool started = posix_spawn(&pid, "/bin/sh", &actions, NULL, words, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    return started ? pid : 0;
}

void terminal_page(void)
{
    const char *command = screen()->is_terminal && !pager_pid ? pager_command() : NULL;
    int ends[2];
    if (!command || fflush(stdout) != 0 || pipe(ends) != 0)
        return;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    pager_pid = start_pager(command, ends[0]);
    if (pager_pid) {
        dup2(ends[1], STDOUT_FILENO);
        if (isatty(STDERR_FILENO))
            dup2(ends[1], STDERR_FILENO);
        /* The shell must not get the terminal back while the pager still holds it. */
        signal(SIGINT, leave_on_signal);
        signal(SIGTERM, leave_on_signal);
        signal(SIGPIPE, leave_on_signal);
        atexit(finish_paging);
    }
    close(ends[0]);
    close(ends[1]);
}

bool terminal_confirm(const Invocation *invocation, Str question, Error *error)
{
    if (option_given(invocation, "yes"))
        return true;
    if (!isatty(STDIN_FILENO))
        return fail(error, "`%s` asks for confirmation, and there is no terminal; pass --yes",
                    invocation->verb->name);
    fflush(stdout);
    fprintf(stderr, "%s [y/N] ", text_visible(invocation->arena, question).ptr);
    char line[64];
    Str answer = str_trim(str_from(fgets(line, sizeof line, stdin)));
    if (str_eq_nocase(answer, STR("y")) || str_eq_nocase(answer, STR("yes")))
        return true;
    return fail(error, "not confirmed, so nothing was changed");
}
