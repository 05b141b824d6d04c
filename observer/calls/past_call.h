/* A recorded call, read back so that what it did can be worked out again without the disk. */
#ifndef OBSERVER_CALLS_PAST_CALL_H
#define OBSERVER_CALLS_PAST_CALL_H

#include "hosts/tools.h"
#include "ledger/record.h"
#include "shell/effects.h"

typedef struct {
    ToolCall call;
    World world;
    Str command; /* empty unless it is a shell call */
    ToolFiles files;
    Effects effects;
} PastCall;

/* Only the call, whose input is {} if the body is gone. */
ToolCall past_tool_call(Arena *arena, const Record *record);
/* From a record whose body has `input`: a call, or a result that no gate saw the call of. False if
 * the body is gone. `effects` stays empty until past_call_analyse(). */
bool past_call_read(Arena *arena, const Record *record, PastCall *past);
/* False if the command is past the shell parser's limits. */
bool past_call_analyse(PastCall *past);

#endif
