#include "cli/actor.h"

#include <unistd.h>

#include "base/json/json_write.h"
#include "base/system/account.h"
#include "base/system/running.h"

enum { MOST_PARENTS = 16 };

#define SHELLS "sh bash dash zsh fish ksh mksh csh tcsh nu elvish xonsh pwsh"

Str actor_describe(Arena *arena)
{
    Buf members = buf_new(arena);
    json_put_str(&members, "by", account_name(arena));
    json_put_int(&members, "uid", getuid());
    json_put_bool(&members, "terminal", isatty(STDIN_FILENO));
    json_open_array(&members, "parents");
    RunningProcess process = {.parent = getppid()};
    for (int i = 0; i < MOST_PARENTS && running_find(arena, process.parent, &process); i++)
        json_put_str(&members, NULL, process.name);
    json_close_array(&members);
    return buf_str(&members);
}

bool actor_was_at_shell_before(Arena *arena, int64_t time_ms)
{
    RunningProcess shell;
    return isatty(STDIN_FILENO) && running_find(arena, getppid(), &shell) &&
           str_in(shell.name, SHELLS) && running_started_ms(&shell) < time_ms;
}
