/* The call under judgement, with what it would do. */
#ifndef POLICY_SUBJECT_H
#define POLICY_SUBJECT_H

#include "policy/mcp.h"

typedef struct {
    const ToolCall *call;
    Str agent, agent_type;
    World *world;
    Str command; /* empty unless it is a shell call */
    ToolFiles files;
    McpArguments mcp;
    Effects effects;
} Subject;

/* Fails only past one of the shell parser's limits. The caller may then name the agent. */
bool subject_analyse(World *world, const ToolCall *call, Subject *subject, Error *error);
/* The plain calls that it amounts to, so that rules on Bash, Write and Edit hold for it. */
ToolCalls subject_parts(const Subject *subject);

#endif
