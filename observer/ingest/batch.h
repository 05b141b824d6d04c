/* A stretch of a transcript, parsed. Nothing here touches the ledger. */
#ifndef OBSERVER_INGEST_BATCH_H
#define OBSERVER_INGEST_BATCH_H

#include "hosts/transcript.h"

typedef struct {
    Transcript *transcript;
    int fd;
    int64_t size;         /* of the file: nothing past it is read */
    int64_t limit;        /* a batch ends with the line that takes it past this many bytes */
    bool takes_last_line; /* although it has no LF, if it is whole */
    bool settles_all;     /* no result is still to come */
    /* Whether this sub-agent's file is still to be read. May be NULL. */
    bool (*is_unread)(void *context, Str agent);
    void *context;
} BatchRequest;

typedef struct {
    int64_t from, to;
    Entries entries;
    /* By index into `entries`: a call's result, a later turn or the session's end has been seen.
     * A call whose result was seen also has that result's `ran`. */
    bool *settled;
    /* The batch stopped where this sub-agent's work belongs; empty otherwise. */
    Str awaited_agent;
} Batch;

bool batch_read(Arena *arena, const BatchRequest *request, int64_t from, Batch *batch,
                Error *error);
/* Drops the line of entry `index` and all after it. */
void batch_cut(Batch *batch, size_t index);

#endif
