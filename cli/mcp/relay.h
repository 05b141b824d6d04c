/* The gateway's reading of MCP: lines come in from either side, and lines go out.
 *
 * A message is passed on byte for byte, with three exceptions. A tool call goes to the gate first,
 * and on without its `_claim`. A list of tools gains `_claim` where one is needed. And a line that
 * is no JSON-RPC, or that two programs could read differently, goes no further.
 *
 * Nothing here reads, writes or waits; cli/mcp/serve.c does that.
 *
 * If the server dies, each open request gets an error and the gateway exits 2. A line from the
 * server that is not JSON-RPC is reported on standard error and dropped. If the server then
 * stays silent for five seconds, the open requests get an error too. A message over 100 MiB, or
 * one with repeated keys from the client, is refused. */
#ifndef CLI_MCP_RELAY_H
#define CLI_MCP_RELAY_H

#include "base/text/buf.h"
#include "hosts/event.h"

typedef struct {
    Str tool;       /* as the server names it */
    Json arguments; /* an object, with its claim */
    int64_t number; /* the gate's own mark; 0 if it does not want the result */
    int64_t began_ms;
} GatedCall;

typedef struct {
    void *context;
    /* Why the call is stopped; empty if it may run. */
    Str (*judge)(void *context, Arena *arena, GatedCall *call);
    /* `outcome` is the server's result, or if there is none a string that says why. */
    void (*record)(void *context, Arena *arena, const GatedCall *call, ResultStatus status,
                   Json outcome);
    /* The JSON Schema of the tool's claim; missing if it needs none. */
    Json (*claim_schema)(void *context, Arena *arena, Str tool);
} RelayGate;

typedef struct Request Request;

typedef struct {
    RelayGate gate;
    Buf *to_client, *to_server;
    Str gone;        /* once set, every request gets this as its error */
    size_t awaited;  /* requests whose answer the client still expects */
    size_t doubted;  /* those of them that a line of rubbish may have been the answer to */
    bool has_spoken; /* the server has sent a message */
    Request *oldest, *newest;
} Relay;

/* `arena` is needed only until they return. */
void relay_from_client(Relay *relay, Arena *arena, Str line);
/* Answers a line of the client's that could not even be read. */
void relay_refuse(Relay *relay, Str reason);
/* False if the line is rubbish. */
bool relay_from_server(Relay *relay, Arena *arena, Str line);
/* Counts every awaited request as doubted. */
void relay_doubt(Relay *relay);
/* Answers the awaited requests, or only the doubted ones, with an error. */
void relay_give_up(Relay *relay, Arena *arena, bool only_doubted, Str reason);
void relay_free(Relay *relay);

#endif
