#include "base/system/lines.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* Reads start small, for the caller who wants one line, and grow for the one who wants them all. */
enum { FIRST_READ = 4 << 10, BULK_READ = 256 << 10 };

LineReader lines_open(int fd, int64_t start, int64_t end, size_t line_limit)
{
    return (LineReader){.fd = fd, .offset = start, .end = end, .limit = line_limit};
}

LineReader lines_open_stream(int fd, size_t line_limit)
{
    return (LineReader){.fd = fd, .is_stream = true, .end = LINES_TO_END, .limit = line_limit};
}

static void make_room(LineReader *reader)
{
    if (reader->start > 0) {
        reader->filled -= reader->start;
        reader->searched -= reader->start;
        memmove(reader->buffer, reader->buffer + reader->start, reader->filled);
        reader->start = 0;
    }
    if (reader->filled == reader->capacity || reader->capacity < BULK_READ) {
        size_t capacity = reader->capacity ? reader->capacity * 2 : FIRST_READ;
        reader->buffer = arena_grow(&reader->memory, reader->buffer, reader->capacity, capacity);
        reader->capacity = capacity;
    }
}

static void fill(LineReader *reader)
{
    int64_t position = reader->offset + (int64_t)(reader->filled - reader->start);
    if (position >= reader->end) {
        reader->at_end = true;
        return;
    }
    make_room(reader);
    size_t wanted = reader->capacity - reader->filled;
    if (wanted > BULK_READ)
        wanted = BULK_READ;
    if ((int64_t)wanted > reader->end - position)
        wanted = (size_t)(reader->end - position);
    char *space = reader->buffer + reader->filled;
    ssize_t count = reader->is_stream ? read(reader->fd, space, wanted)
                                      : pread(reader->fd, space, wanted, position);
    if (count > 0)
        reader->filled += (size_t)count;
    else if (count < 0 && errno != EINTR)
        reader->failure = errno;
    reader->at_end = count == 0 || reader->failure;
}

/* Moves `searched` to the next LF, or to the end of what is buffered. */
static bool find_line_end(LineReader *reader)
{
    size_t left = reader->filled - reader->searched;
    const char *end = left ? memchr(reader->buffer + reader->searched, '\n', left) : NULL;
    reader->searched = end ? (size_t)(end - reader->buffer) : reader->filled;
    return end != NULL;
}

static void consume(LineReader *reader)
{
    reader->offset += (int64_t)(reader->searched - reader->start);
    reader->start = reader->searched;
}

bool lines_next(LineReader *reader, Line *line)
{
    *line = (Line){.offset = reader->offset};
    while (!(line->complete = find_line_end(reader)) && !reader->at_end) {
        if (line->too_long || reader->searched - reader->start > reader->limit) {
            line->too_long = true;
            consume(reader);
        }
        fill(reader);
    }
    size_t length = reader->searched - reader->start;
    line->too_long = line->too_long || length > reader->limit;
    if (!line->too_long && length > 0)
        line->text = (Str){reader->buffer + reader->start, length};
    reader->searched += line->complete;
    consume(reader);
    line->next = reader->offset;
    return line->next > line->offset && !reader->failure;
}

void lines_close(LineReader *reader)
{
    arena_free(&reader->memory);
}
