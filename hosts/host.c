#include "hosts/host.h"

Str host_name(Host host)
{
    return host ? str_from(host->name) : STR("unknown");
}

const char *host_title(Host host)
{
    return host ? host->title : "unknown";
}

Host host_from_name(Str name)
{
    const Host *host = all_hosts;
    while (*host && !str_eq_nocase(name, host_name(*host)))
        host++;
    return *host;
}

Host host_neutral(void)
{
    const Host *host = all_hosts;
    while (!host_can(*host, HOST_IS_NEUTRAL))
        host++;
    return *host;
}

size_t host_index(Host host)
{
    size_t index = 0;
    while (all_hosts[index] != host)
        index++;
    return index;
}

Host host_of_program(Str program)
{
    const Host *host = all_hosts;
    while (*host && !words_have((*host)->programs, program))
        host++;
    return *host;
}

bool host_names_project(Str variable)
{
    const Host *host = all_hosts;
    while (*host && !words_have((*host)->variables.project, variable))
        host++;
    return *host;
}

static int64_t next_number(Str *version)
{
    Str part = {0};
    int64_t number = 0;
    str_next(version, '.', &part);
    return str_to_int(part, &number) ? number : 0;
}

bool version_is_before(Str version, const char *other)
{
    bool known = version.len > 0;
    for (Str rest = str_from(other); known && rest.len;) {
        int64_t own = next_number(&version), theirs = next_number(&rest);
        if (own != theirs)
            return own < theirs;
    }
    return false;
}

Str words_first(const char *words)
{
    Str all = str_from(words);
    return str_take(all, str_find_char(all, ' '));
}

Str words_rename(const char *renamings, Str name)
{
    for (Str rest = str_from(renamings), word; name.len && str_next(&rest, ' ', &word);)
        if (str_eat(&word, name) && str_eat(&word, STR("=")))
            return word;
    return STR("");
}
