#include "ledger/tail.h"

#include <string.h>

enum { CHUNK = RECORD_HEAD_LIMIT + 128, FIRST_CHUNK = 3072, SCANNED_AT_ONCE = 32 << 10 };

typedef struct {
    int64_t start;
    bool ends_well; /* in "}\n" */
    bool has_hole;  /* a power cut can leave zeros inside a line */
    char chunk[CHUNK];
    Str opening; /* the line's first bytes, in `chunk` */
} LastLine;

/* Reads backwards from `end` to the start of the line that ends there. */
static bool read_line_before(int fd, int64_t end, LastLine *line)
{
    line->has_hole = false;
    for (line->start = end; line->start > 0;) {
        bool first = line->start == end;
        int64_t wanted = first ? FIRST_CHUNK : CHUNK;
        Str text = {line->chunk, (size_t)(line->start < wanted ? line->start : wanted)};
        if (!fd_read_at(fd, line->chunk, text.len, line->start - (int64_t)text.len))
            return false;
        if (first)
            line->ends_well = str_ends(text, STR("}\n"));
        size_t feed = str_find_last_char(str_take(text, text.len - first), '\n');
        line->opening = feed == STR_NOT_FOUND ? text : str_skip(text, feed + 1);
        line->has_hole = line->has_hole || str_has_char(line->opening, '\0');
        line->start -= (int64_t)line->opening.len;
        if (feed != STR_NOT_FOUND)
            break;
    }
    if ((int64_t)line->opening.len == end - line->start)
        return true;
    line->opening =
        (Str){line->chunk, (size_t)(end - line->start < CHUNK ? end - line->start : CHUNK)};
    return fd_read_at(fd, line->chunk, line->opening.len, line->start);
}

ChainTip tip_of(const Record *record)
{
    ChainTip tip = {.seq = record->seq,
                    .offset = record->offset,
                    .ends_batch = str_is(record->source, "transcript") ||
                                  record_is(record, KIND_FLAG) ||
                                  str_in(record->event, "stop end")};
    memcpy(tip.hash.text, record->hash.ptr, DIGEST_HEX_LENGTH);
    return tip;
}

bool tail_find(int fd, int64_t file_size, ChainTip *tip, int64_t *end)
{
    *tip = (ChainTip){.hash = {RECORD_FIRST_PREV}};
    LastLine line;
    for (*end = file_size; *end > 0; *end = line.start) {
        if (!read_line_before(fd, *end, &line))
            return false;
        Record record;
        if (line.ends_well && !line.has_hole && record_parse_head(line.opening, &record, NULL) &&
            record.seq < INT64_MAX / 2) {
            record.offset = line.start;
            *tip = tip_of(&record);
            break;
        }
    }
    return true;
}

bool tail_find_hole(int fd, int64_t from, int64_t file_size, int64_t *hole)
{
    char chunk[SCANNED_AT_ONCE];
    *hole = -1;
    for (from -= from % SMALLEST_BLOCK; from < file_size; from += SCANNED_AT_ONCE) {
        size_t count =
            file_size - from < SCANNED_AT_ONCE ? (size_t)(file_size - from) : sizeof chunk;
        if (!fd_read_at(fd, chunk, count, from))
            return false;
        /* No record holds a zero byte, and a lost block ends in one. */
        for (size_t last = SMALLEST_BLOCK - 1; last < count; last += SMALLEST_BLOCK)
            if (chunk[last] == '\0') {
                *hole = from + (int64_t)last;
                return true;
            }
    }
    return true;
}
