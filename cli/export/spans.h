/* A session as a trace: a span for each run of it, each agent in that run, and each call.
 *
 * A receiver cannot change a span, so each is exported once it is closed, and a cursor needs only a
 * seq. Ids come from the records, so every export of a session gives the same ones. */
#ifndef CLI_EXPORT_SPANS_H
#define CLI_EXPORT_SPANS_H

#include "audit/verify/source.h"
#include "base/hash.h"
#include "hosts/usage.h"
#include "ledger/record.h"

enum { TRACE_ID_LENGTH = 32, SPAN_ID_LENGTH = 16 };

typedef enum { SPAN_SESSION, SPAN_AGENT, SPAN_TOOL } OtelSpanKind;

typedef struct OtelSpan OtelSpan;
struct OtelSpan {
    OtelSpanKind kind;
    Str id;
    OtelSpan *parent;
    int64_t start_ms, end_ms;
    int64_t first;     /* the seq of the record that opened it */
    int64_t result;    /* of a call's result; 0 if it has none */
    int64_t closed_at; /* of the record after which nothing could change it; 0 while open */
    bool failed;
    Usage usage; /* of a run, or of an agent by itself; a cost is one that the host stated */
    /* Of an agent. */
    Str agent, type, parent_agent, spawning_call;
};

typedef struct {
    int64_t offset;
    Digest hash;
    OtelSpan *span; /* the one that it belongs to; may be NULL */
} TracedRecord;

typedef struct {
    Str id;
    LIST(TracedRecord) records; /* items[seq - 1] */
    LIST(OtelSpan *) spans;     /* in the order that they closed, the open ones last */
} OtelTrace;

/* Reads at most `records` records, stopping at one that is out of sequence. A chain that belongs to
 * no session gets no spans. It reads from `fd`, so the offsets hold there even if an erasure
 * replaces the file. */
OtelTrace trace_read(Arena *arena, const StoredSession *session, int fd, int64_t records);

#endif
