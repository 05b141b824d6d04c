#include "audit/bundle/copy.h"

#include <errno.h>
#include <inttypes.h>

#include "base/system/file.h"
#include "base/system/lines.h"
#include "ledger/record.h"

enum { WRITE_SIZE = 256 << 10 };

void ranges_add(Arena *arena, RangeList *ranges, int64_t number)
{
    if (ranges->count && ranges->items[ranges->count - 1].last + 1 == number)
        ranges->items[ranges->count - 1].last = number;
    else
        *LIST_PUSH(arena, ranges) = (Range){number, number};
}

static void add_line(Buf *out, const Line *line, bool drop)
{
    Record record;
    if (!drop && !line->too_long)
        buf_add(out, line->text);
    else if (record_parse(line->text, &record, NULL))
        buf_format(out, "%.*s,\"hash\":\"%.*s\"}", STR_ARG(record.head), STR_ARG(record.hash));
    else
        buf_format(out, "(%" PRId64 " damaged bytes)", line->next - line->offset - 1);
    buf_add_char(out, '\n');
}

static bool flush(ChainCopy *copy, Buf *out)
{
    Str bytes = buf_str(out);
    copy->bytes += (int64_t)bytes.len;
    out->len = 0;
    return fd_write(copy->to, bytes);
}

bool chain_copy(ChainCopy *copy)
{
    Arena arena = {0};
    Buf out = buf_new(&arena);
    LineReader lines = lines_open(copy->from, copy->start, copy->end, RECORD_LINE_LIMIT);
    bool written = true;
    size_t next = 0;
    for (Line line; written && (!copy->most_lines || copy->lines < copy->most_lines) &&
                    lines_next(&lines, &line) && line.complete;) {
        int64_t number = ++copy->lines;
        while (next < copy->drop_count && copy->drop[next].last < number)
            next++;
        add_line(&out, &line, next < copy->drop_count && copy->drop[next].first <= number);
        written = out.len < WRITE_SIZE || flush(copy, &out);
    }
    written = written && !lines.failure && flush(copy, &out);
    int cause = lines.failure ? lines.failure : errno;
    lines_close(&lines);
    arena_free(&arena);
    errno = cause;
    return written;
}
