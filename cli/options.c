/* Reading a verb's options once they are parsed, and reporting its trouble. */
#include <stdio.h>

#include "base/system/clock.h"
#include "base/text/text.h"
#include "cli/verb.h"

StrList option_values(const Invocation *invocation, const char *name)
{
    StrList values = {0};
    for (size_t i = 0; i < invocation->options.count; i++) {
        const GivenOption *given = &invocation->options.items[i];
        if (str_is(str_from(given->option->name), name))
            str_list_add(invocation->arena, &values, given->value);
    }
    return values;
}

bool option_given(const Invocation *invocation, const char *name)
{
    return option_values(invocation, name).count > 0;
}

Str option_value(const Invocation *invocation, const char *name)
{
    StrList values = option_values(invocation, name);
    return values.count ? values.items[values.count - 1] : STR("");
}

bool option_number(const Invocation *invocation, const char *name, int64_t *number, Error *error)
{
    Str value = option_value(invocation, name);
    if (!option_given(invocation, name) || (str_to_int(value, number) && *number >= 0))
        return true;
    return fail(error, "--%s takes a whole number, not '%s'", name, value.ptr);
}

bool option_duration(const Invocation *invocation, const char *name, int64_t *duration_ms,
                     Error *error)
{
    Str value = option_value(invocation, name);
    if (!option_given(invocation, name) || duration_parse(value, duration_ms))
        return true;
    return fail(error, "--%s takes a duration such as 90s, 15m, 2h or 7d, not '%s'", name,
                value.ptr);
}

bool option_time(const Invocation *invocation, const char *name, int64_t *time_ms, Error *error)
{
    Str value = option_value(invocation, name);
    int64_t ago = 0;
    if (!option_given(invocation, name) || timestamp_parse(value, time_ms))
        return true;
    if (!duration_parse(value, &ago))
        return fail(error,
                    "--%s takes an age such as 2h or 7d, or a UTC date such as 2026-12-25, "
                    "not '%s'",
                    name, value.ptr);
    *time_ms = clock_now_ms() - ago;
    return true;
}

int trouble_saying(const char *format, ...)
{
    Arena arena = {0};
    Buf message = buf_new(&arena);
    va_list arguments;
    va_start(arguments, format);
    buf_vformat(&message, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "hooktally: %s\n", text_visible(&arena, buf_str(&message)).ptr);
    arena_free(&arena);
    return EXIT_TROUBLE;
}

int trouble(const Error *error)
{
    return trouble_saying("%s", error->message);
}
