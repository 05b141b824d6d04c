/* A session's calls as spans: each with its tags, its findings and its times. */
#ifndef CLI_VIEWS_SPANS_H
#define CLI_VIEWS_SPANS_H

#include "audit/verify/source.h"
#include "hosts/arguments.h"

typedef struct {
    int64_t seq;
    Str tool, call, agent;
    Str decision, outcome;
    Str result; /* its status; empty if there is none */
    Str summary;
    int64_t start_ms, end_ms;
    Json rules, findings;
    ArgumentTags tags;
    bool erased;
} CallSpan;

typedef struct {
    LIST(CallSpan) list;
    Map spawners; /* a sub-agent's id to the Str of the call that started it */
    bool closed;
} CallSpans;

bool spans_read(Arena *arena, const StoredSession *session, CallSpans *spans, Error *error);
/* Whether the gate kept the call from running. */
bool span_is_blocked(const CallSpan *span);

#endif
