/* `hooktally mcp`, which runs the hooks itself and speaks the neutral dialect. */
#include "hosts/host.h"

const HostProfile host_mcp = {.name = "mcp", .title = "MCP gateway"};
