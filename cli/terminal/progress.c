#include "cli/terminal/progress.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/system/clock.h"
#include "base/system/places.h"
#include "base/text/buf.h"
#include "cli/terminal/terminal.h"

enum { FIRST_DRAW_MS = 300, REDRAW_MS = 80, BAR_WIDTH = 30, AROUND_BAR = 8 };

#define WIPE_LINE "\r\x1b[K"

Progress progress_start(const char *label, int64_t total)
{
    return (Progress){.label = label,
                      .total = total,
                      .next_draw_ms = clock_steady_ms() + FIRST_DRAW_MS,
                      .wanted = isatty(STDERR_FILENO) && !str_is(environment("TERM"), "dumb")};
}

static void draw(const char *label, double share)
{
    size_t taken = strlen(label) + AROUND_BAR, width = terminal_width();
    size_t cells = width > taken + BAR_WIDTH ? BAR_WIDTH : width > taken ? width - taken : 0;
    Arena arena = {0};
    Buf bar = buf_new(&arena);
    for (size_t i = 0; i < cells; i++)
        buf_add(&bar, (double)i < share * (double)cells ? STR("━") : STR("·"));
    fprintf(stderr, WIPE_LINE "%s %s %3d%%", label, buf_str(&bar).ptr, (int)(share * 100));
    arena_free(&arena);
}

void progress_show(Progress *progress, int64_t done)
{
    if (!progress->wanted || clock_steady_ms() < progress->next_draw_ms)
        return;
    draw(progress->label, done < progress->total ? (double)done / (double)progress->total : 1);
    progress->drawn = true;
    progress->next_draw_ms = clock_steady_ms() + REDRAW_MS;
}

void progress_clear(Progress *progress)
{
    if (progress->drawn)
        fputs(WIPE_LINE, stderr);
    progress->drawn = false;
}
