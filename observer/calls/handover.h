/* How the MCP gateway learns that a host's hook has already judged the call that reaches it.
 *
 * The hook leaves a note for each MCP call that it lets go on, and the gateway uses one up for each
 * call. A note only says where to look: the ledger must show that call, let through under the same
 * policy and still without a result. If a note is lost, the call is merely judged twice. */
#ifndef OBSERVER_CALLS_HANDOVER_H
#define OBSERVER_CALLS_HANDOVER_H

#include "hosts/event.h"
#include "ledger/home.h"

/* The ids of a gateway's own calls start like this. */
#define GATEWAY_CALL_PREFIX "mcp-"

/* `call` has the id under which it was recorded. Does nothing unless a host calls an MCP tool. */
void handover_leave(Home *home, Arena *arena, Str session, const ToolCall *call);
/* Uses up a note of this tool and input, a claim aside. Gives the digest of the policy that judged
 * the call, or nothing if no hook has. */
Str handover_take(Home *home, Arena *arena, const ToolCall *call);

#endif
