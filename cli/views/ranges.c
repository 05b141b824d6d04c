#include "cli/views/ranges.h"

bool ranges_from_option(const Invocation *invocation, RangeList *ranges, Error *error)
{
    StrList lists = option_values(invocation, "record");
    for (size_t i = 0; i < lists.count; i++) {
        Str rest = lists.items[i], span = STR("");
        do {
            str_next(&rest, ',', &span);
            size_t dash = str_find_char(span, '-');
            Range range;
            if (!str_to_int(str_take(span, dash), &range.first) ||
                !str_to_int(dash == STR_NOT_FOUND ? span : str_skip(span, dash + 1), &range.last) ||
                range.first < 1 || range.last < range.first)
                return fail(error, "--record takes numbers such as 7 or 7-9,12, not '%s'",
                            lists.items[i].ptr);
            *LIST_PUSH(invocation->arena, ranges) = range;
        } while (rest.len);
    }
    return true;
}

bool ranges_hold(const RangeList *ranges, int64_t seq)
{
    for (size_t i = 0; i < ranges->count; i++)
        if (seq >= ranges->items[i].first && seq <= ranges->items[i].last)
            return true;
    return false;
}
