/* One JSON-RPC message of MCP: reading it, and writing the gateway's own. */
#ifndef CLI_MCP_MESSAGE_H
#define CLI_MCP_MESSAGE_H

#include "base/json/json_write.h"

enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_INVALID_PARAMS = -32602,
    RPC_INTERNAL_ERROR = -32603
};

typedef struct {
    Json whole, id, method, params, result, error;
} Message;

/* Fills *message as far as it can. False unless it is a request, a notification or an answer. */
bool message_read(Arena *arena, Json value, Message *message);
/* Whether every reader would find the same members under the space-separated `keys`. Some take the
 * last of two, and some ignore case, by Unicode's rules. */
bool message_keys_are_plain(Arena *arena, Json object, const char *keys);
/* Whether it can be a request's id. */
bool message_is_id(Json id);

Json message_error(Arena *arena, Json id, int code, Str text);
/* A tool's result with `isError`, which the model gets to read. */
Json message_tool_error(Arena *arena, const Message *call, Str text);
/* Adds it as one line. A missing message adds nothing. */
void message_send(Buf *out, Json message);

#endif
