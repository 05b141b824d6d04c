#include "base/text/dollars.h"

#include <stdio.h>
#include <stdlib.h>

bool dollars_parse(Str text, int64_t *millionths)
{
    char number[40], *end;
    str_eat(&text, STR("$"));
    snprintf(number, sizeof number, "%.*s", STR_ARG(text));
    double dollars = strtod(number, &end);
    if (text.len == 0 || (size_t)(end - number) != text.len || !(dollars >= 0 && dollars <= 1e9))
        return false;
    *millionths = (int64_t)(dollars * 1e6 + 0.5);
    return true;
}
