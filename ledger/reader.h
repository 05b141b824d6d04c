/* Reading a chain's records in order, without its lock. Nothing is verified. */
#ifndef LEDGER_READER_H
#define LEDGER_READER_H

#include "base/system/lines.h"
#include "ledger/record.h"

typedef struct {
    LineReader lines;
    int fd;
    int64_t unreadable; /* complete lines passed over: damaged, or of another version */
} RecordReader;

/* Bytes `start` to `end` (or LINES_TO_END) of a file; `start` is where a line begins. */
bool reader_open(RecordReader *reader, const char *path, int64_t start, int64_t end, Error *error);
/* The record is valid until the next call. A last line without its LF is still being written, and
 * is not returned. */
bool reader_next(RecordReader *reader, Record *record);
void reader_close(RecordReader *reader);

/* Copies the record that starts at `offset` into `arena`. */
bool record_read_at(Arena *arena, int fd, int64_t offset, Record *record);

#endif
