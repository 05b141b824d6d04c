/* Numbers, sizes and times as people say them. Results are NUL-terminated. */
#ifndef CLI_TERMINAL_WORDS_H
#define CLI_TERMINAL_WORDS_H

#include "base/arena.h"

/* "12,345" */
Str words_number(Arena *arena, int64_t number);
/* "1 call", "1,200 calls". A noun that does not just add an s gives both: "entry|entries". */
Str words_count(Arena *arena, int64_t count, const char *noun);
/* "812 B", "4.2 MB" */
Str words_size(Arena *arena, int64_t bytes);
/* "340 ms", "12 s", "5 min", "2 h 5 min", "3 days" */
Str words_duration(Arena *arena, int64_t duration_ms);
/* "just now", "5 min ago", "3 days ago", "in 2 h"; the date when it is over a month away. */
Str words_age(Arena *arena, int64_t time_ms);
/* In the local time zone: "2026-12-25" and "08:30:00". */
Str words_date(Arena *arena, int64_t time_ms);
Str words_clock(Arena *arena, int64_t time_ms);
/* "a, b and c" */
Str words_list(Arena *arena, const StrList *items);
/* `path` from inside `folder` if it lies there, else with the user's home as "~". */
Str words_path(Arena *arena, Str path, Str folder);

#endif
