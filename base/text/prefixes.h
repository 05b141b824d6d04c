/* Testing a text against several prefixes, with no table of pointers to relocate. */
#ifndef BASE_TEXT_PREFIXES_H
#define BASE_TEXT_PREFIXES_H

#include "base/text/str.h"

/* Whether `text` starts with one of the `prefixes`, which "|" separates. */
static inline bool str_starts_any(Str text, const char *prefixes)
{
    for (Str rest = str_from(prefixes), prefix; str_next(&rest, '|', &prefix);)
        if (str_starts(text, prefix))
            return true;
    return false;
}

#endif
