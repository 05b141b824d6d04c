#include "cli/choices.h"

static bool is_allowed(const Option *option, Str value)
{
    Str choices = str_from(option->value);
    if (!str_has_char(choices, '|'))
        return value.len > 0;
    for (Str choice; str_next(&choices, '|', &choice);)
        if (str_eq(choice, value))
            return true;
    return false;
}

bool choices_check(const Invocation *invocation, const char *names, Error *error)
{
    for (size_t i = 0; i < invocation->options.count; i++) {
        const GivenOption *given = &invocation->options.items[i];
        if (str_in(str_from(given->option->name), names) &&
            !is_allowed(given->option, given->value))
            return fail(error, "--%s takes %s, not '%s'", given->option->name, given->option->value,
                        given->value.ptr);
    }
    return true;
}
