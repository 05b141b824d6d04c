#include "base/system/account.h"

#include <pwd.h>
#include <unistd.h>

Str account_name(Arena *arena)
{
    const struct passwd *account = getpwuid(getuid());
    return account ? arena_copy(arena, str_from(account->pw_name))
                   : arena_format(arena, "uid %lld", (long long)getuid());
}
