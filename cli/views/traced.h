/* A session's calls, each with its tags, its findings and its times. */
#ifndef CLI_VIEWS_TRACED_H
#define CLI_VIEWS_TRACED_H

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
} TracedCall;

typedef struct {
    LIST(TracedCall) list;
    Map spawners; /* a sub-agent's id to the Str of the call that started it */
    bool closed;
} TracedCalls;

bool traced_calls_read(Arena *arena, const StoredSession *session, TracedCalls *calls,
                       Error *error);
/* Whether the gate kept the call from running. */
bool traced_call_is_blocked(const TracedCall *traced);

#endif
