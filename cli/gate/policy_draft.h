/* A first policy for MCP tools: their registry and their provenance settings, as YAML for a person
 * to read and accept. It rests on the names of tools and fields. What a server says of its own
 * tools is shown in comments, and decides nothing. */
#ifndef CLI_GATE_POLICY_DRAFT_H
#define CLI_GATE_POLICY_DRAFT_H

#include "base/json/json.h"
#include "cli/verb.h"

/* These print the draft and return the exit status. */

/* From the sessions that --session and the filters of cli/views/select.h choose. */
int policy_draft_from_sessions(const Invocation *invocation);
/* `tools` is an array, as `tools/list` gives it. */
int policy_draft_from_tools(Arena *arena, Str server, Json tools);

#endif
