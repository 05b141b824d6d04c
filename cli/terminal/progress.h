/* A progress bar on standard error. It shows only on a terminal, and only once the work has taken
 * long enough to be noticed. Call it as often as you like, from one thread. */
#ifndef CLI_TERMINAL_PROGRESS_H
#define CLI_TERMINAL_PROGRESS_H

#include "base/text/str.h"

typedef struct {
    const char *label;
    int64_t total; /* in any unit */
    int64_t next_draw_ms;
    bool wanted, drawn;
} Progress;

Progress progress_start(const char *label, int64_t total);
void progress_show(Progress *progress, int64_t done);
/* Wipes the bar: before printing anything else, and at the end. */
void progress_clear(Progress *progress);

#endif
