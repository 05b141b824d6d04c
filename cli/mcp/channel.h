/* A child process, and lines of text to and from it, for a loop that must never block. */
#ifndef CLI_MCP_CHANNEL_H
#define CLI_MCP_CHANNEL_H

#include <sys/types.h>

#include "base/error.h"
#include "base/text/buf.h"

enum { MESSAGE_LIMIT_MIB = 100 };

typedef struct {
    pid_t id;
    int input, output; /* our ends */
} Child;

/* Unlike process_run(), this does not copy our own process, which would cost as much as a hook's
 * whole work. The child's standard error is ours, or with `merged` goes to `output` as well. */
bool child_start(Arena *arena, const StrList *command, bool merged, Child *child, Error *error);
/* Its exit status, or 128 plus the signal that ended it; -1 if it still runs and `wait` is false.
 */
int child_status(const Child *child, bool wait);

/* Bytes that were read and not yet taken, or that are not yet written. */
typedef struct {
    int fd; /* -1 once it has ended */
    Buf bytes;
    size_t done, searched;
    bool overflowed;
} Channel;

Channel channel_new(Arena *arena, int fd);
static inline size_t channel_backlog(const Channel *channel)
{
    return channel->bytes.len - channel->done;
}
/* One read, once poll() has allowed it. At the end of the input it closes the descriptor. */
void channel_read(Channel *channel);
/* Takes the next whole line, which holds until the next read. Of a line that is over the limit,
 * only *too_long is left. */
bool channel_line(Channel *channel, Str *line, bool *too_long);
/* Writes as much as goes without waiting. If nobody reads any more, it closes the descriptor. */
void channel_write(Channel *channel);

#endif
