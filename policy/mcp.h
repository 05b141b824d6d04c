/* What an MCP tool's arguments are: shell text, SQL, code or paths.
 *
 * A server's tools are not known, so this goes by the words in the names of the server, the tool
 * and the field. Text that a tool only searches for, stores or explains is left alone. */
#ifndef POLICY_MCP_H
#define POLICY_MCP_H

#include "hosts/tools.h"
#include "shell/effects.h"

typedef struct {
    Str path;
    Access access; /* ACCESS_READ where the tool's verb does not say */
    Traits traits;
    Json content; /* the whole of what is written to it; missing for an edit */
} McpPath;

typedef struct {
    /* A shell command that does the same as the call's commands, statements and code, so that the
     * packs' rules hold for them. */
    Str shell_text;
    Str cwd; /* where it runs; empty if the call does not say */
    LIST(McpPath) paths;
} McpArguments;

/* Empty for a tool that is no MCP server's. */
McpArguments mcp_arguments(Arena *arena, const ToolCall *call);

#endif
