/* Tool results, cut down to what the model saw. */
#ifndef HOSTS_RESULT_H
#define HOSTS_RESULT_H

#include "hosts/event.h"

/* Reads a host's response to `call`, from a payload or a transcript. The status is what the
 * response itself shows; the caller overrides it where the host says more. */
ToolResult tool_result_from(Arena *arena, Host host, const ToolCall *call, Json response);
/* `value` with whole-file copies, echoes of the call's input and images replaced by
 * result_digest(). `call` may be NULL. */
Json result_lean(Arena *arena, const ToolCall *call, Json value);
/* {"bytes":N,"sha256":"..."} of a string's text, or of any other value's source. */
Json result_digest(Arena *arena, Json value);
/* The readable text of a lean output, whichever shape the host gave it. */
Str result_text(Arena *arena, Json output);

#endif
