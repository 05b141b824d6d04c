/* Running a server between our standard input and output, until either side has ended. */
#ifndef CLI_MCP_SERVE_H
#define CLI_MCP_SERVE_H

#include "cli/mcp/relay.h"

/* False if the server could not start, failed, or ended before the client did. */
bool mcp_serve(Arena *arena, const StrList *command, RelayGate gate, Error *error);

/* Starts the server only to ask for its tools, and gives them all as one array. */
bool mcp_list_tools(Arena *arena, const StrList *command, Json *tools, Error *error);

#endif
