/* One stream of an export on its way out, a batch at a time.
 *
 * The cursor moves only once a batch has been accepted, so a failure may repeat items in the next
 * run but never skips one. */
#ifndef CLI_EXPORT_BATCH_H
#define CLI_EXPORT_BATCH_H

#include "base/net/http.h"
#include "base/text/buf.h"
#include "cli/export/cursor.h"

typedef enum { STREAM_FLAT, STREAM_LOGS, STREAM_TRACES } ExportStream;
Str stream_name(ExportStream stream);

typedef struct {
    ExportStream stream;
    ExportCursor *cursor;
    int64_t most_items;
    /* With a client, batches are posted; else each is written to `fd`, as lines. */
    HttpClient *client;
    HttpRequest request;
    int fd;

    int64_t delivered, rejected;

    Arena memory;
    Buf text;
    int64_t items;
    Str machine; /* whose resource is open */
    LIST(CursorPosition) reached;
} ExportBatch;

/* Takes the address and the headers from `url` and the OTEL_EXPORTER_OTLP_* variables. */
bool batch_address(ExportBatch *batch, Arena *arena, Str url, Error *error);

/* Adds one encoded record or span, first sending the batch if it is full. */
bool batch_add(ExportBatch *batch, Str machine, Str item, Error *error);
/* Notes that the items so far take a session up to here. */
void batch_reach(ExportBatch *batch, CursorPosition position);
bool batch_flush(ExportBatch *batch, Error *error);

#endif
