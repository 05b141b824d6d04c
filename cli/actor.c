#include "cli/actor.h"

#include <unistd.h>

#include "base/json/json_write.h"
#include "base/system/account.h"

Str actor_describe(Arena *arena)
{
    Buf members = buf_new(arena);
    json_put_str(&members, "by", account_name(arena));
    json_put_int(&members, "uid", getuid());
    json_put_bool(&members, "terminal", isatty(STDIN_FILENO));
    return buf_str(&members);
}
