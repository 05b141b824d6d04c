#include "cli/terminal/words.h"

#include <inttypes.h>
#include <time.h>

#include "base/system/clock.h"
#include "base/system/path.h"
#include "base/system/places.h"
#include "base/text/buf.h"

Str words_number(Arena *arena, int64_t number)
{
    char text[32], *start = text + sizeof text;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    for (int digits = 0; digits == 0 || rest > 0; digits++, rest /= 10) {
        if (digits > 0 && digits % 3 == 0)
            *--start = ',';
        *--start = (char)('0' + rest % 10);
    }
    if (number < 0)
        *--start = '-';
    return arena_copy(arena, str_between(start, text + sizeof text));
}

Str words_count(Arena *arena, int64_t count, const char *noun)
{
    Str plural = str_from(noun), singular = {0};
    str_next(&plural, '|', &singular);
    Str word = count == 1 || plural.len == 0 ? singular : plural;
    return arena_format(arena, "%s %.*s%s", words_number(arena, count).ptr, STR_ARG(word),
                        count != 1 && plural.len == 0 ? "s" : "");
}

Str words_size(Arena *arena, int64_t bytes)
{
    static const char units[] = "kMGTPE";
    if (bytes < 1000)
        return arena_format(arena, "%" PRId64 " B", bytes);
    double size = (double)bytes / 1000;
    size_t unit = 0;
    for (; size >= 999.5; unit++)
        size /= 1000;
    return arena_format(arena, "%.*f %cB", size < 9.95, size, units[unit]);
}

static Str largest_unit(Arena *arena, int64_t duration_ms)
{
    if (duration_ms < SECOND_MS)
        return arena_format(arena, "%" PRId64 " ms", duration_ms);
    if (duration_ms < MINUTE_MS)
        return arena_format(arena, "%" PRId64 " s", duration_ms / SECOND_MS);
    if (duration_ms < HOUR_MS)
        return arena_format(arena, "%" PRId64 " min", duration_ms / MINUTE_MS);
    if (duration_ms < 2 * DAY_MS)
        return arena_format(arena, "%" PRId64 " h", duration_ms / HOUR_MS);
    return words_count(arena, duration_ms / DAY_MS, "day");
}

Str words_duration(Arena *arena, int64_t duration_ms)
{
    Str span = largest_unit(arena, duration_ms);
    int64_t minutes = duration_ms % HOUR_MS / MINUTE_MS;
    if (duration_ms > HOUR_MS && duration_ms < 10 * HOUR_MS && minutes > 0)
        return arena_format(arena, "%s %" PRId64 " min", span.ptr, minutes);
    return span;
}

Str words_age(Arena *arena, int64_t time_ms)
{
    int64_t age = clock_now_ms() - time_ms;
    if (age > 31 * DAY_MS || age < -31 * DAY_MS)
        return words_date(arena, time_ms);
    /* What was set for two hours a moment ago is still "in 2 h". */
    if (age < -SECOND_MS)
        return arena_format(arena, "in %s", words_duration(arena, SECOND_MS - 1 - age).ptr);
    if (age < MINUTE_MS)
        return STR("just now");
    return arena_format(arena, "%s ago", largest_unit(arena, age).ptr);
}

static Str local_time(Arena *arena, const char *format, int64_t time_ms)
{
    time_t seconds = (time_t)(time_ms / SECOND_MS);
    struct tm parts = {0};
    char text[32];
    localtime_r(&seconds, &parts);
    return arena_copy(arena, (Str){text, strftime(text, sizeof text, format, &parts)});
}

Str words_date(Arena *arena, int64_t time_ms)
{
    return local_time(arena, "%Y-%m-%d", time_ms);
}

Str words_clock(Arena *arena, int64_t time_ms)
{
    return local_time(arena, "%H:%M:%S", time_ms);
}

Str words_list(Arena *arena, const StrList *items)
{
    Buf out = buf_new(arena);
    for (size_t i = 0; i < items->count; i++) {
        if (i > 0)
            buf_add(&out, i + 1 == items->count ? STR(" and ") : STR(", "));
        buf_add(&out, items->items[i]);
    }
    return buf_str(&out);
}

Str words_path(Arena *arena, Str path, Str folder)
{
    if (folder.len > 1 && path.len > folder.len && path_within(path, folder))
        return arena_copy(arena, str_skip(path, folder.len + 1));
    Str home = environment("HOME");
    if (home.len < 2 || !path_within(path, home))
        return arena_copy(arena, path);
    Str rest = str_skip(path, home.len);
    return arena_format(arena, "~%.*s", STR_ARG(rest));
}
