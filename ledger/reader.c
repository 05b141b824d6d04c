#include "ledger/reader.h"

#include "base/system/file.h"

bool reader_open(RecordReader *reader, const char *path, int64_t start, int64_t end, Error *error)
{
    int fd = file_open_regular(path, NULL, error);
    *reader = (RecordReader){.fd = fd, .lines = lines_open(fd, start, end, RECORD_LINE_LIMIT)};
    return fd >= 0;
}

static bool parse_line(const Line *line, Str text, Record *record)
{
    if (!record_parse(text, record, NULL) || record->version != RECORD_VERSION)
        return false;
    record->offset = line->offset;
    record->next = line->next;
    return true;
}

bool reader_next(RecordReader *reader, Record *record)
{
    for (Line line; lines_next(&reader->lines, &line) && line.complete; reader->unreadable++)
        if (parse_line(&line, line.text, record))
            return true;
    return false;
}

void reader_close(RecordReader *reader)
{
    lines_close(&reader->lines);
    fd_close(&reader->fd);
}

bool record_read_at(Arena *arena, int fd, int64_t offset, Record *record)
{
    LineReader lines = lines_open(fd, offset, LINES_TO_END, RECORD_LINE_LIMIT);
    Line line;
    bool found = lines_next(&lines, &line) && line.complete &&
                 parse_line(&line, arena_copy(arena, line.text), record);
    lines_close(&lines);
    return found;
}
