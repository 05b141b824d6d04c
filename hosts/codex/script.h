/* The tool calls in the JavaScript that Codex's `exec` tool runs.
 *
 * Nothing is run. Literals are read, with the constants that name them and loops over them, and a
 * call counts wherever it stands, even in a branch that was not taken. */
#ifndef HOSTS_CODEX_SCRIPT_H
#define HOSTS_CODEX_SCRIPT_H

#include "base/json/json.h"

typedef struct {
    Str tool;
    Json input; /* without the members that could not be worked out; missing if none could */
} ScriptCall;

typedef LIST(ScriptCall) ScriptCalls;

ScriptCalls script_calls(Arena *arena, Str text);

#endif
