/* The `call` and `result` records that hooks and ingest write, and the facts that join them. */
#ifndef OBSERVER_CALLS_CALLS_H
#define OBSERVER_CALLS_CALLS_H

#include "hosts/event.h"
#include "observer/session.h"
#include "shell/effects.h"

/* Tells whether two inputs are the same, whatever their key order or spelling. It reads the whole
 * input, so work it out once. */
Str call_input_digest(Arena *arena, const Home *home, const ToolCall *call);

/* Sets the draft's tool and call, and adds `input`, `input_digest`, `host_tool`, `cwd`, `paths` and
 * `world` to its body. Call it after deciding, so that the World holds every answer. */
void call_describe(Draft *draft, const ToolCall *call, Str input_digest, const World *world,
                   const Effects *effects);
/* Sets the draft's tool and call, adds `status` to its head and `output` to its body. */
void result_describe(Draft *draft, const ToolCall *call, const ToolResult *result);

/* Whether the session has the `call` or `result` record with this id; `record` may be NULL. */
bool calls_find(Session *session, Arena *arena, Str id, Record *record);
bool calls_find_result(Session *session, Arena *arena, Str id, Record *record);
/* Whether the session has a call with this id, and does not know it with another input. */
bool calls_has_input(Session *session, Arena *arena, Str id, Str input_digest);
/* The record of this very call, if it has one and no result yet. */
bool calls_find_unanswered(Session *session, Arena *arena, Str id, Str input_digest,
                           Record *record);
/* For a host that sends no ids: an id for the call that is about to be appended. */
Str calls_make_id(const Session *session, Arena *arena);
/* The id that we made for the latest call with this input that went through and has no result yet;
 * empty if there is none. */
Str calls_awaiting_result(Session *session, Arena *arena, Str input_digest);

/* Lets the shell analysis ask what this session wrote and made; NULL ends that. */
void calls_inform_world(Session *session, World *world);

#endif
