/* Tagging a call's arguments with their sources, from the session's observed values. */
#ifndef OBSERVER_PROVENANCE_TAGS_H
#define OBSERVER_PROVENANCE_TAGS_H

#include "hosts/arguments.h"
#include "hosts/event.h"
#include "observer/session.h"
#include "shell/effects.h"

/* Call it before the call's own record is appended. With no session, or without its facts, each
 * tag is unknown. The tags are in the World's arena. */
ArgumentTags tags_make(Session *session, World *world, const ToolCall *call,
                       const Effects *effects);
/* Adds the counts, `provenance`, to a `call` draft's head and `arguments` to its body. */
void tags_describe(Draft *call, const ArgumentTags *tags);
/* A `call` record's tags. If its body was erased they are all `untagged`. */
ArgumentTags tags_stored(Arena *arena, const Record *call);

#endif
