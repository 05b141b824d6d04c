/* Alone in its file, so that the tests' rig can stand in for it at link time. */
#include <time.h>

#include "base/system/clock.h"

int64_t clock_now_ms(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * SECOND_MS + now.tv_nsec / 1000000;
}
