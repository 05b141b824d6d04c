/* Tool results, cut down to what the model saw. */
#ifndef HOSTS_RESULT_H
#define HOSTS_RESULT_H

#include "base/text/buf.h"
#include "hosts/event.h"

/* Reads a host's response to `call`, from a payload or a transcript. The status is what the
 * response itself shows; the caller overrides it where the host says more. */
ToolResult tool_result_from(Arena *arena, Host host, const ToolCall *call, Json response);
/* `value` with whole-file copies, echoes of the call's input and images replaced by
 * {"bytes":N,"sha256":"..."}. `call` may be NULL. */
Json result_lean(Arena *arena, const ToolCall *call, Json value);
/* Adds the member `text`. Of one over 4 MiB, which a record would copy several times only to cut
 * it, that is the start, and `bytes` and `sha256` stand for the whole. */
void result_put_text(Buf *out, Str text);
/* `output` with an object of those members in place of each such string. */
Json result_without_huge_texts(Arena *arena, Json output);
/* Whether the last `label` near the end of a string is followed by a status other than 0. */
bool result_ends_in_failure(Json text, Str label);
/* The readable text of a lean output, whichever shape the host gave it. */
Str result_text(Arena *arena, Json output);

#endif
