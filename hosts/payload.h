/* A hook's payload: its members, whose it is, and which event it tells of. Private to hosts/. */
#ifndef HOSTS_PAYLOAD_H
#define HOSTS_PAYLOAD_H

#include "hosts/event.h"

typedef struct {
    Str name;
    Json value;
} PayloadMember;

/* A profile's `recognise` sees the names as they came, and its `read_event` the neutral ones. */
typedef struct Payload {
    LIST(PayloadMember) members; /* all but the nulls */
} Payload;

/* Of two spellings, the one that is there. */
static inline Json first_of(Json first, Json second)
{
    return json_exists(first) ? first : second;
}

Json payload_get(const Payload *payload, const char *name);
static inline bool payload_has(const Payload *payload, const char *name)
{
    return json_exists(payload_get(payload, name));
}
/* A string's bytes, escapes left in. */
static inline Str payload_raw(const Payload *payload, const char *name)
{
    return json_raw_string(payload_get(payload, name));
}
/* A string's text, or a number's: an application may number its sessions and calls. */
Str payload_text(Arena *arena, const Payload *payload, const char *name);
/* A string as an absolute path; empty if it is none. */
Str payload_path(Arena *arena, Json value, Str cwd);

/* Reads the members, and sets the event's host, kind and name. event->host is the host whose
 * settings ran the hook. */
Payload payload_read(Arena *arena, Hook hook, Event *event);

#endif
