/* Reading a file line by line, in memory that follows the longest line and not the file. */
#ifndef BASE_SYSTEM_LINES_H
#define BASE_SYSTEM_LINES_H

#include "base/arena.h"

#define LINES_TO_END INT64_MAX

typedef struct {
    Str text;       /* without its LF; valid until the next call */
    int64_t offset; /* of the first byte */
    int64_t next;   /* the offset after it, LF included */
    bool complete;  /* it ends in LF, as every line but the last does */
    bool too_long;  /* over the limit: `text` is empty, and the offsets still hold */
} Line;

typedef struct {
    int failure; /* the errno of a failed read, once lines_next() has returned false */
    int fd;
    bool is_stream, at_end;
    int64_t offset, end;
    size_t limit, start, searched, filled, capacity;
    char *buffer;
    Arena memory;
} LineReader;

/* Reads bytes `start` to `end` of a file. The reader neither moves nor closes the descriptor. */
LineReader lines_open(int fd, int64_t start, int64_t end, size_t line_limit);
/* Reads a pipe or terminal from where it stands. */
LineReader lines_open_stream(int fd, size_t line_limit);
bool lines_next(LineReader *reader, Line *line);
void lines_close(LineReader *reader);

#endif
