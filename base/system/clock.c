#include "base/system/clock.h"

#include <time.h>

static int64_t read_clock(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return now.tv_sec * SECOND_MS + now.tv_nsec / 1000000;
}

int64_t clock_steady_ms(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

int64_t clock_boot_ms(void)
{
#ifdef CLOCK_BOOTTIME
    return read_clock(CLOCK_REALTIME) - read_clock(CLOCK_BOOTTIME);
#else
    return read_clock(CLOCK_REALTIME) - read_clock(CLOCK_MONOTONIC);
#endif
}

void clock_sleep_us(int64_t microseconds)
{
    struct timespec span = {microseconds / 1000000, microseconds % 1000000 * 1000};
    nanosleep(&span, NULL);
}
