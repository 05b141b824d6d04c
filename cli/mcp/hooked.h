/* The gateway's gate, which is the hooks: to them the gateway is one more host. */
#ifndef CLI_MCP_HOOKED_H
#define CLI_MCP_HOOKED_H

#include "cli/mcp/relay.h"
#include "ledger/home.h"

typedef struct {
    Str server, session, cwd, executables;
    Str run; /* sets this gateway's calls apart from others in the session */
    Home *home;
    int64_t calls;
    int64_t started_ms; /* of the session, which begins with its first call; 0 before that */
} Hooked;

/* With an empty `session` it makes one up. Fails if the hooks are not beside this executable. */
bool hooked_open(Arena *arena, Str server, Str session, Hooked *hooked, Error *error);
RelayGate hooked_gate(Hooked *hooked);
/* Ends the session, if it has begun. `failure` is NULL if all went well. */
void hooked_close(Hooked *hooked, Arena *arena, const char *failure);

#endif
