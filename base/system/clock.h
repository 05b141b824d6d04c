/* Time, as milliseconds since 1970 in UTC. */
#ifndef BASE_SYSTEM_CLOCK_H
#define BASE_SYSTEM_CLOCK_H

#include "base/text/str.h"

#define SECOND_MS INT64_C(1000)
#define MINUTE_MS (60 * SECOND_MS)
#define HOUR_MS (60 * MINUTE_MS)
#define DAY_MS (24 * HOUR_MS)

/* The wall clock, which can jump. Deadlines use the steady one. */
int64_t clock_now_ms(void);
int64_t clock_steady_ms(void);
/* When the machine started. It changes at a reboot, and when the wall clock is set. */
int64_t clock_boot_ms(void);
void clock_sleep_us(int64_t microseconds);

/* "2026-12-25T08:30:00.123Z" */
typedef struct {
    char text[25];
} Timestamp;
Timestamp timestamp_format(int64_t time_ms);
/* RFC 3339. The zone (taken as UTC), its colon, the seconds or the time of day may be left out. */
bool timestamp_parse(Str text, int64_t *time_ms);
/* "500ms", "90s", "15m", "1h30m", "7d", "2w", "1y". "6M" could be months, and is refused. */
bool duration_parse(Str text, int64_t *duration_ms);

#endif
